"""The command line that plays a run again."""

import shlex
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from lexibot.settings import Lexicon, Settings
from lexibot.validation import declarations, spelled

_ALWAYS_NAMED = ("seed", "rule", "robots", "meanings", "trials")


def repeat_command(settings: Settings) -> str:
    """For a POSIX shell. Lesser settings are left out while they have their defaults."""
    values = {
        name: getattr(settings, name)
        for name, field in declarations(type(settings)).items()
        if name in _ALWAYS_NAMED or getattr(settings, name) != field.default
    }
    if isinstance(settings, Lexicon) and _fit_a_list(settings.meaning_names):
        values["meanings"] = ",".join(values.pop("meaning_names"))
    words = [word for name, value in values.items() for word in _option(spelled(name), value)]
    return shlex.join(["lexibot", "run", settings.game, *words])


def files_read(settings: Settings) -> list[str]:
    """Those on which the command depends. No built-in's name has a suffix."""
    setting = settings.topology if isinstance(settings, Lexicon) else settings.world
    files = [name for name in (settings.rule, setting) if PurePath(name).suffix]
    return [*files, settings.start_from] if settings.start_from else files


def _fit_a_list(names: tuple[str, ...]) -> bool:
    """Whether `--meanings a,b` would give these very names."""
    plain = all(name == name.strip() and "," not in name for name in names)
    return plain and len(set(names)) == len(names) > 1


def _option(name: str, value: Any) -> Iterator[str]:
    match value:
        case bool():
            yield f"--{name}" if value else f"--no-{name}"
        case dict():
            yield from _option(name, tuple(f"{key}={number}" for key, number in value.items()))
        case tuple():
            for item in value:
                yield from _option(name, item)
        case _:
            yield from (f"--{name}", str(value))
