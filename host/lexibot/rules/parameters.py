"""Gives a rule its parameters: the settings of a built-in rule, and `--parameters` for its own."""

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


def with_rule_defaults(settings: _Settings, rule: type[Agent]) -> _Settings:
    """Fill in the settings that the rule inherits, and refuse any that it cannot take."""
    inherited, fields = inherited_settings(rule), rule_settings(settings.game)
    given = [name for name in fields if getattr(settings, name) is not None]
    for name in given:
        if name not in rule.PARAMETERS:
            users = [n for n, other in built_in(settings.game).items() if name in other.PARAMETERS]
            raise BadInput(
                f"the rule {settings.rule} does not use {spelled(name)};"
                f" add --rule {' or --rule '.join(users)}"
            )
    own = [name for name in rule.PARAMETERS if name not in inherited]
    for name, value in settings.parameters.items():
        if name in inherited or name in given:
            raise BadInput(f"give {name} only as --{spelled(name)}, and not in --parameters")
        if name not in own:
            has = ", ".join(own) or "none"
            raise BadInput(f"the rule {settings.rule} has no parameter {name!r}; its own: {has}")
        if not SMALLEST <= value <= LARGEST:
            raise BadInput(f"the parameter {name} must be from {SMALLEST:,} to {LARGEST:,}")
    blank = rule(2, 2)
    defaults = {n: _as_setting(fields[n], getattr(blank, n)) for n in inherited - {*given}}
    return replace(settings, **defaults)


def _as_setting(field: Declared, integer: int) -> Any:
    """Decode a rule's integer as a setting; None if no setting gives it, as in some subclasses."""
    assert field.coding
    try:
        value = field.check(field.coding.decode(integer))
    except BadInput:
        return None
    return value if field.coding.encode(value) == integer else None


def configure(agent: Agent, settings: GameSettings) -> Agent:
    """Give a robot the settings' parameters. One that they leave out keeps the rule's value."""
    agent.learning = int(settings.learning == "on")
    for name, field in rule_settings(settings.game).items():
        if field.coding and (value := getattr(settings, name)) is not None:
            setattr(agent, name, field.coding.encode(value))
    for name, integer in settings.parameters.items():
        setattr(agent, name, integer)
    return agent
