"""Reads and writes a micro:bit's files, at MicroPython's prompt."""

import ast
import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lexibot.boards import mpremote
from lexibot.boards.prompt import Approach, find_approach
from lexibot.errors import LexibotError
from lexicore.wire.paths import CONFIG, MAIN, SLOTS

CODE = "lexibot.code"
OLDEST = (2, 1, 0)

CHUNKS = 160  # of the filesystem
CHUNK_BYTES = 126
PIECE_BYTES = 512

# A v1 runs this too, so that it can be told what it is.
_HELPERS = """
import os, sys
def identify():
    if sys.platform == "microbit":
        print("board", (os.uname().machine, os.uname().release))
def show(*names):
    for name in names or os.listdir() if sys.platform == "microbit" else ():
        print("piece", (name, b""))
        with open(name, "rb") as file:
            for _ in range(0, os.size(name), 128):
                print("piece", (name, file.read(128)))
"""


@dataclass(frozen=True)
class Microbit:
    """A micro:bit as it was found."""

    machine: str
    micropython: str  # as the micro:bit's releases are numbered
    files: dict[str, bytes]

    @property
    def config(self) -> dict[str, Any]:
        with suppress(KeyError, ValueError, TypeError):
            return dict(json.loads(self.files[CONFIG]))
        return {}

    @property
    def version(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", self.micropython)[:3]))

    @property
    def is_v1(self) -> bool:
        return "nRF51" in self.machine

    @property
    def flashed(self) -> bool:
        """Whether its main.py is as `flash` wrote it."""
        main = self.files.get(MAIN, b"")
        return main == signed(main.partition(b"\n")[2])

    @property
    def owners_files(self) -> dict[str, bytes]:
        ours = {CODE, CONFIG, *SLOTS}
        # A flash that is cut off while it writes main.py leaves it empty.
        if self.flashed or (CODE in self.files and not self.files.get(MAIN)):
            ours.add(MAIN)
        return {name: data for name, data in self.files.items() if name not in ours}


def signed(script: bytes) -> bytes:
    """The script, under a line by which it is known for Lexibot's until someone edits it."""
    return f"# Lexibot {hashlib.sha256(script).hexdigest()[:8]}\n".encode() + script


def chunks(files: Mapping[str, bytes]) -> int:
    """How much of the filesystem these take. Each starts with its name and two more bytes."""
    return sum((2 + len(n.encode()) + len(data)) // CHUNK_BYTES + 1 for n, data in files.items())


def survey(device: str, *, reset: bool = True) -> Microbit | None:
    """The board with all its files; None if it is no micro:bit. Stops whatever is running."""
    calls = [mpremote.call("identify"), mpremote.call("show")]
    lines = mpremote.execute(device, calls, find_approach(device, reset=reset), _HELPERS)
    for machine, release in _printed("board", lines):
        return Microbit(machine, release, _files(lines))
    return None


def change(device: str, remove: Iterable[str], write: Mapping[str, bytes]) -> None:
    """Remove some files, then write others and read them back."""
    calls = [mpremote.call("os.remove", name) for name in remove]
    for name, data in write.items():
        calls.append("file = " + mpremote.call("open", name, "wb"))
        for start in range(0, len(data), PIECE_BYTES):
            calls.append(mpremote.call("file.write", data[start : start + PIECE_BYTES]))
        calls += [mpremote.call("file.close"), mpremote.call("show", name)]
    if calls and _files(mpremote.execute(device, calls, Approach(reset=True), _HELPERS)) != write:
        raise LexibotError("a file arrived damaged; check its cable and try again")


def _files(lines: list[str]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for name, piece in _printed("piece", lines):
        files[name] = files.get(name, b"") + piece
    return files


def _printed(word: str, lines: list[str]) -> list[Any]:
    """The values of the lines that start with this word."""
    try:
        parts = [line.partition(" ") for line in lines]
        return [ast.literal_eval(rest) for first, _, rest in parts if first == word]
    except (SyntaxError, ValueError):
        raise LexibotError("its answer was garbled; check its cable and try again") from None
