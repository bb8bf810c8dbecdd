"""Checks values against their declarations, and words what is wrong for whoever typed them."""

import difflib
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import PurePath
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from lexibot.errors import BadInput
from lexibot.settings import GAMES, GameSettings, Settings
from lexibot.topology import pairs_of

MAX_NAME = 40

_NUMBERS_AND_COMMAS = re.compile(r"[\d.]+(, ?[\d.]+)+")


def plain(value: Any) -> Any:
    """With paths as text, and numpy's numbers and arrays as Python's."""
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return value.tolist() if hasattr(value, "tolist") else value


class Declared(NamedTuple):
    """One field of a settings struct."""

    name: str
    annotation: Any
    default: Any
    description: str
    kinds: tuple[inspect.Type, ...]  # the alternatives, without None
    allowed: str  # the same in words

    def check(self, value: Any, *, typed: bool = False) -> Any:
        """The value as its declared type. With `typed`, numbers may arrive as text."""
        value = plain(value)
        if typed and isinstance(value, str):
            value = self._read_number(value)
        try:
            return msgspec.convert(value, self.annotation, strict=not typed)
        except msgspec.ValidationError:
            problem = f"{spelled(self.name)} must be {self.allowed}, not {value!r}"
            if isinstance(value, str) and _NUMBERS_AND_COMMAS.fullmatch(value):
                problem += "; write one number, with no comma"
            raise BadInput(problem) from None

    def _read_number(self, text: str) -> Any:
        """Python reads more spellings of a number than JSON does: .5, 07, 1_000."""
        if not any(isinstance(kind, inspect.StrType) for kind in self.kinds):
            for number in (int, float):
                try:
                    return number(text)
                except ValueError:
                    continue
        return text


@cache
def declarations(struct: type[msgspec.Struct]) -> dict[str, Declared]:
    found = {}
    for field in msgspec.structs.fields(struct):
        kind = inspect.type_info(field.type)
        assert isinstance(kind, inspect.Metadata)
        kinds = kind.type.types if isinstance(kind.type, inspect.UnionType) else (kind.type,)
        kinds = tuple(kind for kind in kinds if not isinstance(kind, inspect.NoneType))
        found[field.name] = Declared(
            field.name,
            field.type,
            None if field.default is msgspec.NODEFAULT else field.default,
            (kind.extra_json_schema or {})["description"],
            kinds,
            (kind.extra or {}).get("allowed") or " or ".join(map(_in_words, kinds)),
        )
    return found


def _in_words(kind: inspect.Type) -> str:
    match kind:
        case inspect.IntType():
            return f"a whole number from {kind.ge:,} to {kind.le:,}"
        case inspect.FloatType():
            lowest = f"above {kind.gt:g}" if kind.ge is None else f"from {kind.ge:g}"
            highest = f"below {kind.lt:g}" if kind.le is None else f"{kind.le:g}"
            return f"a number {lowest} to {highest}"
        case inspect.LiteralType():
            return " or ".join(map(str, kind.values))
        case inspect.BoolType():
            return "true or false"
        case inspect.DictType():
            return "names with whole numbers"
        case inspect.VarTupleType():
            return "a list of names"
        case _:
            return "text"


def checked_count(name: str, value: Any, most: int) -> int:
    value = plain(value)
    if type(value) is not int or not 1 <= value <= most:
        raise BadInput(f"{name} must be a whole number from 1 to {most:,}, not {value!r}")
    return value


def spelled(name: str) -> str:
    """A setting's name as the command line and experiment files spell it."""
    return name.replace("_", "-")


def unknown(what: str, name: str, known: Iterable[str]) -> BadInput:
    nearest = difflib.get_close_matches(name, list(known), 1, cutoff=0)
    return BadInput(f"{name!r} is not {what}; the nearest is {nearest[0]!r}")


def settings_class(game: str) -> type[Settings]:
    if game not in GAMES:
        raise BadInput(f"the game must be {' or '.join(GAMES)}, not {game!r}")
    return GAMES[game]


def declared(game: str, name: str) -> Declared:
    """One of the game's settings, spelled with - or _."""
    fields = declarations(settings_class(game))
    key = name.replace("-", "_")
    if key in fields:
        return fields[key]
    for other, struct in GAMES.items():
        if key in declarations(struct):
            raise BadInput(f"{spelled(key)} is a setting of the game {other}, not of {game}")
    raise unknown(f"a setting of {game}", name, map(spelled, fields))


def checked_values(game: str, values: Mapping[str, Any], *, typed: bool = False) -> dict[str, Any]:
    """The values that are given, each of the right type and within its range."""
    given = {
        declared(game, name).name: value for name, value in values.items() if value is not None
    }
    if not isinstance(world := given.get("world", ""), str | PurePath):  # a user's object
        given["world"] = f"object:{type(getattr(world, 'unwrapped', world)).__name__}"
    if not isinstance(graph := given.get("topology", ""), str | PurePath):
        given["topology"] = pairs_of(graph)
    if names := _meaning_names(plain(given.get("meanings"))):
        given |= {"meanings": len(names), "meaning_names": names}
    return {name: declared(game, name).check(value, typed=typed) for name, value in given.items()}


def _meaning_names(meanings: Any) -> list[str] | None:
    """`meanings` may name them in place of counting them."""
    if isinstance(meanings, str) and "," in meanings:
        meanings = [name.strip() for name in meanings.removesuffix(",").split(",")]
    if not isinstance(meanings, list) or not all(isinstance(m, str) for m in meanings):
        return None
    for name in meanings:
        if not (0 < len(name) <= MAX_NAME and name.isprintable()):
            raise BadInput(
                f"a meaning's name takes 1 to {MAX_NAME} printable characters, not {name!r}"
            )
        if meanings.count(name) > 1:
            raise BadInput(f"two meanings are named {name!r}")
    return list(meanings)


def checked(game: str | Settings, values: Mapping[str, Any]) -> Settings:
    if isinstance(game, GameSettings):
        base = checked_values(game.game, msgspec.structs.asdict(game))
        return type(game)(**base | checked_values(game.game, values))
    return settings_class(game)(**checked_values(game, values))
