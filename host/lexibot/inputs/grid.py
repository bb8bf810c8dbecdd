"""A grid of settings: every combination of the values that each may take."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lexibot.errors import BadInput
from lexibot.inputs.values import checked_values, declared
from lexibot.rules.lookup import find_rule
from lexibot.rules.mix import entries
from lexibot.rules.parameters import inherited_settings, rule_settings
from lexibot.settings.declarations import plain, spelled
from lexibot.worlds import SIZED
from lexibot.worlds.outside import SENSORS
from lexibot.worlds.topology import ARENA

MAX_CELLS = 10_000
OWN = "parameters."  # before the name of a rule's own parameter

# What each of these settings chooses
_OWNERS = {"rule": "rule", "mix": "rule", "world": "world", "topology": "topology"}
# The settings that only some worlds or topologies use
_ONLY_FOR = {
    ("oneway", "states"): ("world", (*SIZED, SENSORS)),
    ("oneway", "priors"): ("world", ("lewis",)),
    ("lexicon", "range"): ("topology", (ARENA,)),
    ("lexicon", "speed"): ("topology", (ARENA,)),
}

Alternatives = dict[str, list[Any]]


@dataclass(frozen=True)
class Grid:
    """A game, and the values that each setting takes. A cell is one combination of them."""

    game: str
    choices: Alternatives

    @classmethod
    def of(cls, game: str, values: Mapping[str, Any]) -> "Grid":
        """Build a grid, and check each value on its own. A list of values makes an axis."""
        choices: Alternatives = {}
        for key, value in values.items():
            name = declared(game, key).name
            if name in choices:
                raise BadInput(f"{spelled(name)} is given twice, with - and with _; keep one")
            if name == "parameters" and isinstance(value, Mapping):
                choices |= {OWN + own: _choices(game, OWN + own, v) for own, v in value.items()}
            elif value is not None:
                choices[name] = _choices(game, name, value)
        if len(choices.get("seed", ())) > 1:
            raise BadInput("seed cannot be a list: give the first seed, and runs to count from it")
        return cls(game, choices)

    @property
    def axes(self) -> list[str]:
        """The settings that take more than one value."""
        return [name for name, values in self.choices.items() if len(values) > 1]

    def overridden(self, values: Mapping[str, Any]) -> "Grid":
        """Return the grid with these values in place of its own.

        A rule or world that is replaced takes with it the settings that only it used.
        """
        changes = Grid.of(self.game, values).choices
        changed = Grid(self.game, self.choices | changes)
        replaced = {_OWNERS[name] for name in changes.keys() & _OWNERS}
        orphans = {
            name
            for name in self.choices.keys() - changes.keys()
            if self._owner(name) in replaced and self._users(name) and not changed._users(name)
        }
        return Grid(self.game, {n: v for n, v in changed.choices.items() if n not in orphans})

    def size(self) -> int:
        """Count the cells. Only rules' files are read, since they decide which settings apply."""
        return sum(math.prod(map(len, part.values())) for part in self._parts())

    def cells(self) -> Iterator[dict[str, Any]]:
        """Yield each cell's settings. A rule or a world is crossed only with those it uses."""
        if (count := self.size()) > MAX_CELLS:
            raise BadInput(
                f"the grid has {count:,} cells, and the most is {MAX_CELLS:,}; shorten its lists"
            )
        for part in self._parts():
            for values in itertools.product(*part.values()):
                yield _nested(dict(zip(part, values, strict=True)))

    def _parts(self) -> list[Alternatives]:
        """Split the grid into a plain one for each rule, mix, world and topology.

        A setting that none of them uses stays, so that it is refused later.
        """
        axes = [name for name in _OWNERS if name in self.axes]
        owners = {_OWNERS[axis] for axis in axes}
        users = {name: self._users(name) for name in self.choices if self._owner(name) in owners}
        parts = []
        for values in itertools.product(*(self.choices[axis] for axis in axes)):
            chosen = {axis: [value] for axis, value in zip(axes, values, strict=True)}
            part = Grid(self.game, self.choices | chosen)
            unused = {
                name
                for name, some in users.items()
                if some and not {*some} & {*part._candidates(self._owner(name))}
            }
            parts.append({n: v for n, v in part.choices.items() if n not in unused})
        return parts

    def _candidates(self, owner: str) -> list[str]:
        """The grid's worlds or topologies; or its rules, with those that are mixed in."""
        mixes = self.choices.get("mix", ()) if owner == "rule" else ()
        mixed = [rule for mix in mixes for rule, _ in entries(mix)]
        return [*self.choices.get(owner, [declared(self.game, owner).default]), *mixed]

    def _users(self, name: str) -> list[str]:
        """The grid's rules, worlds or topologies that use this setting."""
        owner = self._owner(name)
        candidates = self._candidates(owner)
        if owner != "rule":
            return [each for each in candidates if each in _ONLY_FOR[self.game, name][1]]
        rules = {rule: find_rule(self.game, rule).load() for rule in candidates}
        own = name.removeprefix(OWN)
        having = [rule for rule in rules if own in rules[rule].PARAMETERS]
        inheriting = [rule for rule in having if own in inherited_settings(rules[rule])]
        if name.startswith(OWN):
            return [rule for rule in having if rule not in inheriting]
        return inheriting or having

    def _owner(self, name: str) -> str:
        """The setting that decides whether this one applies; "" if it always does."""
        if name in rule_settings(self.game) or name.startswith(OWN):
            return "rule"
        return _ONLY_FOR.get((self.game, name), ("", ()))[0]


def _nested(flat: Mapping[str, Any]) -> dict[str, Any]:
    """Gather the entries named `parameters.NAME` into one dictionary, `parameters`."""
    own = {name.removeprefix(OWN): value for name, value in flat.items() if name.startswith(OWN)}
    others = {name: value for name, value in flat.items() if not name.startswith(OWN)}
    return others | {"parameters": own} if own else others


def _choices(game: str, name: str, value: Any) -> list[Any]:
    """Check a setting's value, or its list of values, and return the distinct ones."""
    value = plain(value)
    if name == "mix" and isinstance(value, Mapping):  # in which a list of numbers makes an axis
        counts = (n if isinstance(n, list | range) else [n] for n in value.values())
        mixes = itertools.product(*(numbers[: MAX_CELLS + 1] for numbers in counts))
        value = [dict(zip(value, n, strict=True)) for n in itertools.islice(mixes, MAX_CELLS + 1)]
    several = isinstance(value, list | range) and not _is_one_value(name, value)
    values = list(value[: MAX_CELLS + 1]) if several else [value]
    if not 1 <= len(values) <= MAX_CELLS:
        raise BadInput(f"the list of {spelled(name)} must hold 1 to {MAX_CELLS:,} values")
    distinct = {}
    for item in values:
        checked = checked_values(game, _nested({name: item}))
        if name == "meanings":
            item = checked.get("meaning_names", checked[name])
        elif name in checked:
            item = checked[name]
        distinct[repr(item)] = item
    return list(distinct.values())


def _is_one_value(name: str, values: Any) -> bool:
    """Tell whether a list is a single value, and so makes no axis.

    ["cat", "dog"] is one value of `meanings`, where [2, 3] is two. Pairs of robots are one
    topology, and numbers are one value of `priors`.
    """
    if name == "priors":
        return all(isinstance(item, int | float) for item in values)
    if name == "topology":
        return bool(values) and all(
            isinstance(pair, list) and not any(isinstance(end, list) for end in pair)
            for pair in values
        )
    names = all(isinstance(item, str) for item in values)
    return names and (name == "meaning_names" or (name == "meanings" and len(values) > 0))
