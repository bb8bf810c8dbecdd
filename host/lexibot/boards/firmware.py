"""The files that make up the firmware, wherever Lexibot is installed."""

import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from lexibot.rules import RuleSpec

HOST_ONLY = ("lexicore/games/", "lexiboard/installer.py")
RADIO_ONLY = ("lexicore/radio/", "lexiboard/radio/")


def firmware_sources(*rules: RuleSpec) -> dict[str, bytes]:
    """Python source by its path on a board, with the given users' rules."""
    sources = dict(pair for name in ("lexicore", "lexiboard") for pair in _walk(files(name), name))
    sources["main.py"] = sources.pop("lexiboard/main.py")
    sources |= {f"{rule.wire_name}.py": rule.source.encode() for rule in rules if rule.source}
    return {path: sources[path] for path in sorted(sources) if not path.startswith(HOST_ONLY)}


def without_radio(sources: dict[str, bytes]) -> dict[str, bytes]:
    return {path: text for path, text in sources.items() if not path.startswith(RADIO_ONLY)}


@cache
def current_build() -> str:
    """Names the firmware's source, however it is compiled and whatever is installed beside it."""
    sources = [(path, text.splitlines()) for path, text in firmware_sources().items()]
    return hashlib.sha256(repr(sources).encode()).hexdigest()[:8]


def _walk(folder: Traversable, path: str) -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _walk(entry, f"{path}/{entry.name}")
        elif entry.name.endswith(".py"):
            yield f"{path}/{entry.name}", entry.read_bytes()
