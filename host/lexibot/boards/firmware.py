"""The files that make up the firmware, wherever Lexibot is installed.

A board gets all of lexiboard and lexicore but the folder `games`, which only the host runs, and
the folders `radio` only if it has one. The folder `microbit` goes only into a micro:bit's bundle.
"""

import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from lexibot.rules.spec import RuleSpec
from lexicore.wire.paths import MAIN


def firmware_sources(*rules: RuleSpec) -> dict[str, bytes]:
    """Python source by its path on a board, with the given users' rules."""
    return without("microbit", all_sources(*rules))


def all_sources(*rules: RuleSpec) -> dict[str, bytes]:
    """The same, with what only a micro:bit runs."""
    sources = dict(pair for name in ("lexicore", "lexiboard") for pair in _walk(files(name), name))
    sources[MAIN] = sources.pop(f"lexiboard/{MAIN}")
    return without("games", dict(sorted((sources | rule_sources(*rules)).items())))


def installer_source() -> bytes:
    return files("lexibot").joinpath("boards", "installer.py").read_bytes()


def rule_sources(*rules: RuleSpec) -> dict[str, bytes]:
    return {f"{rule.wire_name}.py": rule.source.encode() for rule in rules if rule.source}


def without(folder: str, sources: dict[str, bytes]) -> dict[str, bytes]:
    return {path: text for path, text in sources.items() if f"/{folder}/" not in path}


@cache
def current_build() -> str:
    """A hash of the firmware's source, however it is compiled and whatever lies beside it."""
    sources = [(path, text.splitlines()) for path, text in all_sources().items()]
    return hashlib.sha256(repr(sources).encode()).hexdigest()[:8]


def _walk(folder: Traversable, path: str) -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _walk(entry, f"{path}/{entry.name}")
        elif entry.name.endswith(".py"):
            yield f"{path}/{entry.name}", entry.read_bytes()
