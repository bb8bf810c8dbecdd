"""The files that make up the firmware, wherever Lexibot is installed."""

from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from lexibot.rules import Rule

# The parts of the core that only the coordinator and the simulator run
HOST_ONLY = {
    f"lexicore/{name}.py" for name in ("game", "lexicon", "oneway", "roles", "schedule", "world")
}


def firmware_sources(*rules: Rule) -> dict[str, bytes]:
    """Python source by its path on a board, with the given users' rules."""
    sources = dict(pair for name in ("lexicore", "lexiboard") for pair in _walk(files(name), name))
    sources["main.py"] = sources.pop("lexiboard/main.py")
    sources |= {f"{rule.wire_name}.py": rule.source.encode() for rule in rules if rule.source}
    return {path: sources[path] for path in sorted(sources) if path not in HOST_ONLY}


def _walk(folder: Traversable, path: str) -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _walk(entry, f"{path}/{entry.name}")
        elif entry.name.endswith(".py"):
            yield f"{path}/{entry.name}", entry.read_bytes()
