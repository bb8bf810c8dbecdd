"""A run's rule, and its settings as the integers that robots use."""

import pkgutil
import re
from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec

import lexicore.rules
from lexibot.errors import BadInput
from lexibot.rules.sources import has_passed, wire_name
from lexibot.settings.fields import spelled
from lexibot.settings.games import Settings
from lexicore.agent import Agent
from lexicore.fixed import UNIT
from lexicore.player import Player
from lexicore.rules.oneway.q import GREEDY


class RuleSpec(msgspec.Struct, frozen=True):
    wire_name: str  # as a robot imports it
    version: int
    source: str | None = None  # of a user's rule

    def __post_init__(self) -> None:
        """The name becomes an import and a path, and may come from someone else's log."""
        if self.source is None:
            fitting = re.fullmatch(r"(lexicon|oneway)\.\w+", self.wire_name) is not None
        else:
            fitting = self.wire_name == wire_name(self.source)
        if not fitting:
            raise ValueError(f"{self.wire_name!r} is not the name of this rule")

    def load(self) -> type[Agent]:
        if self.source is None:
            rule = lexicore.rules.find(self.wire_name)
        else:
            from lexibot.rules.loader import load_source

            rule = load_source(self.source)
        if self.version != rule.VERSION:
            raise BadInput(
                f"the run used version {self.version} of the rule {self.wire_name}, and this"
                f" Lexibot has version {rule.VERSION}; use the release that made the run"
            )
        return rule

    def distrusted(self) -> "RuleSpec":
        """For a rule read from a log, which anyone may have written."""
        return self if self.source is None else _LoggedRule(*msgspec.structs.astuple(self))


class _LoggedRule(RuleSpec, frozen=True):
    def load(self) -> type[Agent]:
        assert self.source is not None
        if not has_passed(self.source):
            raise BadInput(
                "this run's rule is code that you have not checked on this machine, so it was not"
                " run;\nget it with `lexibot export LOG --what rule --out rule.py`, read it, and if"
                " you trust it run `lexibot check-rule rule.py`"
            )
        return super().load()


def rule_of(source: str) -> RuleSpec:
    from lexibot.rules.loader import load_source

    return RuleSpec(wire_name(source), load_source(source).VERSION, source)


def game_of(rule: type[Agent]) -> str:
    return "lexicon" if issubclass(rule, Player) else "oneway"


Coding = tuple[Callable[[Any], int], Callable[[int], Any]]
_FRACTION: Coding = (lambda share: round(share * UNIT), lambda fixed: round(fixed / UNIT, 4))
_COOLING: Coding = (lambda n: GREEDY if n == "greedy" else n, lambda n: "greedy" if n < 0 else n)

# The settings that belong to rules: each to its integer, and back
CODINGS: dict[str, Coding] = {
    "rho": _FRACTION,
    "delta": _FRACTION,
    "beta": (int, int),
    "normalise": (lambda way: int(way == "sum"), lambda on: "sum" if on else "clip"),
    "alpha": _FRACTION,
    "gamma": _FRACTION,
    "sender_cooling": _COOLING,
    "receiver_cooling": _COOLING,
    "then_greedy": (int, bool),
}


@cache
def built_in(game: str) -> dict[str, type[Agent]]:
    package = f"{lexicore.rules.__path__[0]}/{game}"
    names = [module.name for module in pkgutil.iter_modules([package])]
    return {spelled(name): lexicore.rules.find(f"{game}.{name}") for name in names}


def with_rule_defaults(settings: Settings, rule: type[Agent]) -> Settings:
    """Fill in the settings that the rule uses, and refuse those that it does not."""
    blank = rule(2, 2)
    defaults = {}
    for name, (_, decode) in CODINGS.items():
        given = getattr(settings, name, None)
        if name not in rule.PARAMETERS and given is not None:
            users = [n for n, other in built_in(settings.game).items() if name in other.PARAMETERS]
            raise BadInput(
                f"the rule {settings.rule} does not use {spelled(name)};"
                f" add --rule {' or --rule '.join(users)}"
            )
        if name in rule.PARAMETERS and given is None and hasattr(settings, name):
            defaults[name] = decode(getattr(blank, name))
    own = [name for name in rule.PARAMETERS if not (name in CODINGS and hasattr(settings, name))]
    for name, value in settings.parameters.items():
        if name not in own:
            has = ", ".join(own) or "none"
            raise BadInput(f"the rule {settings.rule} has no parameter {name!r}; its own: {has}")
        if not -(2**30) <= value < 2**30:
            raise BadInput(f"the parameter {name} must be from {-(2**30):,} to {2**30 - 1:,}")
    return msgspec.structs.replace(settings, **defaults)


def configure(agent: Agent, settings: Settings) -> None:
    agent.learning = int(settings.learning == "on")
    for name in agent.PARAMETERS:
        if name in settings.parameters:
            setattr(agent, name, settings.parameters[name])
        elif name in CODINGS and hasattr(settings, name):
            setattr(agent, name, CODINGS[name][0](getattr(settings, name)))
