"""Writes the API's keyword arguments from the settings' declarations: python -m tools.keywords

Editors complete keywords only from source, and cannot derive them from a struct.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct, inspect

from lexibot.settings import keywords
from lexibot.settings.declarations import Declared, declarations
from lexibot.settings.games import GAMES
from lexibot.settings.where import Where

HEADER = '''"""The API's keywords, for editors. `python -m tools.keywords` writes this."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict, TypeVar

_Value = TypeVar("_Value")
Axis: TypeAlias = _Value | Sequence[_Value] | None  # in a sweep, several values make an axis
Text = str | PathLike[str]
'''
FOOTER = """

class RunKeywords(SettingKeywords, WhereKeywords, total=False):
    pass


class SweepKeywords(AxisKeywords, WhereKeywords, total=False):
    pass
"""
# What Python may give in place of the declared type
WIDER = {"meanings": "int | str | Sequence[str]", "topology": "Any", "world": "Any"}
WIDER["mix"] = "str | Mapping[Any, Any]"
WIDER["priors"] = "str | Sequence[float]"


def source() -> str:
    games = list(GAMES.values())
    classes = [
        *_class("SettingKeywords", games, "{} | None"),
        *_class("AxisKeywords", games, "Axis[{}]"),
        *_class("WhereKeywords", [Where], "{} | None"),
    ]
    return HEADER + "\n".join(classes) + "\n" + FOOTER


def _class(name: str, structs: Sequence[type[Struct]], form: str) -> Iterator[str]:
    fields = {field.name: field for struct in structs for field in declarations(struct).values()}
    yield f"\n\nclass {name}(TypedDict, total=False):"
    yield from (f"    {key}: {form.format(_hint(field))}" for key, field in fields.items())


def _hint(field: Declared) -> str:
    return WIDER.get(field.name) or " | ".join(map(_spelled, field.kinds))


def _spelled(kind: inspect.Type) -> str:
    match kind:
        case inspect.LiteralType(values):
            return f"Literal[{', '.join(map(repr, values))}]".replace("'", '"')
        case inspect.StrType():
            return "Text"
        case inspect.VarTupleType(item):
            return f"{_spelled(item)} | Sequence[{_spelled(item)}]"
        case inspect.DictType():
            return "Mapping[str, Any]"
        case _:
            return type(kind).__name__.removesuffix("Type").lower()


if __name__ == "__main__":
    Path(keywords.__file__).write_text(source(), encoding="utf-8")
