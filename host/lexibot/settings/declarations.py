"""Checks a value against its declaration, and words what is wrong for whoever typed it."""

import difflib
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from os import PathLike, fspath
from typing import Any, NamedTuple

import msgspec
from msgspec import Meta, inspect

from lexibot.errors import BadInput

_NUMBERS_AND_COMMAS = re.compile(r"[\d.]+(, ?[\d.]+)+")


def plain(value: Any) -> Any:
    """Convert paths to text, and numpy's numbers and arrays to Python's."""
    if isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return value.tolist() if hasattr(value, "tolist") else value


class Typed(str):
    """A value from a command line, where a number arrives as text too."""


class Coding(NamedTuple):
    """How a setting becomes the integer that a rule holds, and back."""

    encode: Callable[[Any], int]
    decode: Callable[[int], Any]


class Declared(NamedTuple):
    """One field of a settings struct."""

    name: str
    annotation: Any
    default: Any
    description: str
    kinds: tuple[inspect.Type, ...]  # the alternatives, without None
    allowed: str  # the same in words
    coding: Coding | None  # of a setting that belongs to a rule

    def check(self, value: Any) -> Any:
        """Convert a value to the declared type, or raise BadInput."""
        value = self._untyped(plain(value))
        if isinstance(value, str) and isinstance(self.kinds[0], inspect.VarTupleType):
            value = [value]
        try:
            return msgspec.convert(value, self.annotation)
        except msgspec.ValidationError:
            problem = f"{spelled(self.name)} must be {self.allowed}, not {value!r}"
            if isinstance(value, str) and _NUMBERS_AND_COMMAS.fullmatch(value):
                problem += "; write one number, with no comma"
            raise BadInput(problem) from None

    def _untyped(self, value: Any) -> Any:
        """Turn text from a command line into a number, where the field takes one."""
        if isinstance(value, dict):
            return {key: self._untyped(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._untyped(item) for item in value]
        if not isinstance(value, Typed):
            return value
        if not isinstance(self.kinds[0], inspect.StrType | inspect.VarTupleType):
            for number in (int, float):
                with suppress(ValueError):
                    return number(value)
        return str(value)


@cache
def declarations(struct: type[msgspec.Struct]) -> dict[str, Declared]:
    """Return the declaration of each of a settings struct's fields, by name."""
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
            (kind.extra or {}).get("coding"),
        )
    return found


def _in_words(kind: inspect.Type) -> str:
    match kind:
        case inspect.IntType():
            return f"a whole number from {kind.ge:,} to {kind.le:,}"
        case inspect.FloatType():
            lowest = f"above {kind.gt:g}" if kind.ge is None else f"from {kind.ge:g}"
            highest = f"below {kind.lt:g}" if kind.le is None else f"{kind.le:,g}"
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
    """Return the value if it is a whole number from 1 to `most`, or raise BadInput."""
    value = plain(value)
    if type(value) is not int or not 1 <= value <= most:
        raise BadInput(f"{name} must be a whole number from 1 to {most:,}, not {value!r}")
    return value


def spelled(name: str) -> str:
    """Spell a setting's name as the command line and experiment files do."""
    return name.replace("_", "-")


def unknown(what: str, name: str, known: Iterable[str]) -> BadInput:
    """Make the error for an unknown name, which suggests the nearest known one."""
    nearest = difflib.get_close_matches(name, list(known), 1, cutoff=0)
    return BadInput(f"{name!r} is not {what}; the nearest is {nearest[0]!r}")


def about(description: str, coding: Coding | None = None) -> Meta:
    """Describe a setting. One with a `coding` sets the rule's parameter of the same name."""
    return Meta(description=description, extra={"coding": coding} if coding else None)
