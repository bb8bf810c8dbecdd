"""Gives a rule its parameters: the settings of a built-in rule, and `--parameters` for its own."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from msgspec.structs import replace

from lexibot.errors import BadInput
from lexibot.rules.guard.holdings import LARGEST, SMALLEST
from lexibot.rules.spec import built_in
from lexibot.settings.declarations import Declared, declarations, spelled
from lexibot.settings.games import GAMES, GameSettings
from lexicore.agent import Agent

_Settings = TypeVar("_Settings", bound=GameSettings)


@cache
def rule_settings(game: str) -> dict[str, Declared]:
    """The game's settings that belong to one of its built-in rules."""
    return {name: field for name, field in declarations(GAMES[game]).items() if field.coding}


def inherited_settings(rule: type[Agent]) -> set[str]:
    """Return the settings that a rule takes by being, or building on, a built-in rule.

    Its other parameters are its own.
    """
    parents = [parent for parent in built_in(rule.GAME).values() if issubclass(rule, parent)]
    names = {name for parent in parents for name in parent.PARAMETERS}
    return names & {*rule.PARAMETERS} & rule_settings(rule.GAME).keys()


def with_rule_defaults(settings: _Settings, rules: Sequence[type[Agent]]) -> _Settings:
    """Fill in the settings that a team's rules inherit, and refuse any that none can take.

    A setting stays empty if the rules that take it differ on its default.
    """
    fields = rule_settings(settings.game)
    inherited = {name for rule in rules for name in inherited_settings(rule)}
    taken = dict.fromkeys(name for rule in rules for name in rule.PARAMETERS)
    whose = f"the rule {settings.rule}" + (f", mixed with {settings.mix}," if settings.mix else "")
    given = [name for name in fields if getattr(settings, name) is not None]
    for name in given:
        if name not in taken:
            users = [n for n, other in built_in(settings.game).items() if name in other.PARAMETERS]
            raise BadInput(
                f"{whose} does not use {spelled(name)}; add --rule {' or --rule '.join(users)}"
            )
    own = [name for name in taken if name not in inherited]
    for name, value in settings.parameters.items():
        if name in inherited or name in given:
            raise BadInput(f"give {name} only as --{spelled(name)}, and not in --parameters")
        if name not in own:
            has = ", ".join(own) or "none"
            raise BadInput(f"{whose} has no parameter {name!r}; its own: {has}")
        if not SMALLEST <= value <= LARGEST:
            raise BadInput(f"the parameter {name} must be from {SMALLEST:,} to {LARGEST:,}")
    blanks = [rule(2, 2) for rule in rules]
    for name in inherited - {*given}:
        default, *others = {getattr(blank, name) for blank in blanks if name in blank.PARAMETERS}
        if not others:
            settings = replace(settings, **{name: _as_setting(fields[name], default)})
    return settings


def _as_setting(field: Declared, integer: int) -> Any:
    """Decode a rule's integer as a setting; None if no setting gives it, as in some subclasses."""
    assert field.coding
    try:
        value = field.check(field.coding.decode(integer))
    except BadInput:
        return None
    return value if field.coding.encode(value) == integer else None


def configure(agent: Agent, settings: GameSettings) -> Agent:
    """Give a robot those of its rule's parameters that the settings hold."""
    agent.learning = int(settings.learning == "on")
    fields = rule_settings(settings.game)
    for name in agent.PARAMETERS:
        coding = fields[name].coding if name in fields else None
        if name in settings.parameters:
            setattr(agent, name, settings.parameters[name])
        elif coding and (value := getattr(settings, name)) is not None:
            setattr(agent, name, coding.encode(value))
    return agent
