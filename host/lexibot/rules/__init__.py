"""Finds, loads and checks rules, and gives them their parameters."""

from lexibot.rules.spec import RuleSpec, built_in, rule_of
from lexicore.agent import Agent

__all__ = ["RuleSpec", "built_in", "game_of", "rule_of"]


def game_of(rule: type[Agent]) -> str:
    return rule.GAME
