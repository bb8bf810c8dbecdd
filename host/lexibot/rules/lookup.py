"""Finds a rule by its name or its file."""

from pathlib import Path

from lexibot.errors import BadInput
from lexibot.rules.sources import has_passed, read_source
from lexibot.rules.spec import RuleSpec, built_in, rule_of
from lexibot.settings.declarations import spelled
from lexibot.settings.games import GAMES
from lexibot.util.once import once


@once
def find_rule(game: str, name: str) -> RuleSpec:
    """Find a game's rule by the name of a built-in one, or by the path of a .py file."""
    if name.lower().endswith(".py"):
        rule = user_rule(name)
        if (its_game := rule.load().GAME) != game:
            raise BadInput(f"{name} is a rule of {its_game}, not of {game}")
        return rule
    known = built_in(game)
    if spelled(name) not in known:
        others = [other for other in GAMES if spelled(name) in built_in(other)]
        hint = "".join(f"; {name} is a rule of {other}" for other in others)
        hint = hint or f", not {name!r}"
        raise BadInput(f"the rule of {game} must be {', '.join(known)} or a .py file{hint}")
    return RuleSpec(f"{game}.{name.replace('-', '_')}", known[spelled(name)].VERSION)


def user_rule(path: str | Path) -> RuleSpec:
    """Read the rule in this file, and check it unless the same source has passed before."""
    source = read_source(path)
    if not has_passed(source):
        from lexibot.rules.check.stages import check_source

        check_source(source, path)
    return rule_of(source)
