"""The setting `mix`, as in "aco=2,my_rule.py=3": which rule each robot plays."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from lexibot.errors import BadInput
from lexibot.rules.lookup import find_rule
from lexibot.rules.spec import RuleSpec
from lexibot.settings.declarations import plain, spelled
from lexibot.settings.games import GameSettings

MOST_RULES = 8  # the simulator compiles each one in

_ENTRY = re.compile(r"\s*([\w-]+|.+?\.py)\s*=\s*([0-9]{1,9})\s*(?:,|$)", re.IGNORECASE)


class Part(NamedTuple):
    """The robots of a team that play one rule."""

    name: str  # in the names of results: the rule's, or its file's without the folder
    path: str  # the rule as it was given
    rule: RuleSpec
    places: list[int]


def entries(mix: str | None) -> list[tuple[str, int]]:
    """Read a mix as its rules, each with its number of robots."""
    found, rest = [], (mix or "").strip()
    while rest:
        if not (entry := _ENTRY.match(rest)):
            raise BadInput(
                f"mix must be rules with their numbers of robots, as in aco=2,urns=1, not {mix!r}"
            )
        found.append((entry[1], int(entry[2])))
        rest = rest[entry.end() :]
    if len({rule for rule, _ in found}) > MOST_RULES:
        raise BadInput(f"mix takes at most {MOST_RULES} rules")
    return found


def written(pairs: Iterable[tuple[Any, Any]]) -> str:
    """Write rules and their numbers of robots as a mix."""
    return ",".join(f"{plain(rule)}={plain(robots)!r}" for rule, robots in pairs)


def tidied(mix: Any) -> Any:
    """Give a mix, which may be a dictionary, its one spelling. Leave any other type as it is."""
    text = written(mix.items()) if isinstance(mix, Mapping) else mix
    return written(entries(text)) if isinstance(text, str) else mix


def mixed_in(settings: GameSettings) -> list[RuleSpec]:
    """Find the rule of each entry of the settings' mix."""
    return [find_rule(settings.game, rule) for rule, _ in entries(settings.mix)]


def placed(settings: GameSettings) -> int:
    """Count the robots to which the mix gives a rule."""
    return sum(robots for _, robots in entries(settings.mix))


def parts_of(settings: GameSettings, rules: Sequence[RuleSpec], team: int) -> list[Part]:
    """Divide a team by rule. `rules` are those of the mix's entries, and then that of the rest."""
    if (rest := team - placed(settings)) < 0:
        raise BadInput(f"mix places {placed(settings):,} robots, and the team has only {team:,}")
    parts: dict[tuple[str, RuleSpec], Part] = {}
    start = 0
    for (path, robots), rule in zip(
        [*entries(settings.mix), (settings.rule, rest)], rules, strict=True
    ):
        name = PurePath(path).name if rule.source else spelled(path)
        if robots:
            namesakes = sum(name == other for other, _ in parts)
            part = Part(f"{name}-{namesakes + 1}" if namesakes else name, path, rule, [])
            parts.setdefault((name, rule), part).places.extend(range(start, start + robots))
        start += robots
    return list(parts.values())
