"""Runs the installer's functions on a board, through mpremote."""

import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from lexibot.boards.build import with_built_ins
from lexibot.boards.constants import folded
from lexibot.boards.firmware import firmware_sources, installer_source
from lexibot.boards.prompt import Approach, NoPrompt, find_approach
from lexibot.errors import LexibotError
from lexibot.links.serial import InUse, SerialLink
from lexicore.wire.paths import MAIN

SILENCE_SECONDS = 20.0  # mpremote can wait for ever on a board that was reset under it
SCRIPT_BYTES = 3000  # a board compiles each script in its own memory
_PARSING = threading.Lock()  # early releases of Python 3.11 fail if two threads parse at once


class Refused(LexibotError):
    """A call raised an exception on the board, which is still there."""


class Survey(msgspec.Struct):
    """A board as it was found."""

    machine: str
    version: tuple[int, int, int]
    mpy: int  # the .mpy files that it takes
    config: dict[str, Any]  # may hold secrets
    written: dict[str, list[str]]  # the digests that flash has put at each path
    backups: list[str]
    files: dict[str, str] = {}  # the digest now at each path
    approach: Approach = Approach()

    @property
    def micropython(self) -> str:
        return ".".join(map(str, self.version))

    @property
    def flashed(self) -> bool:
        """Whether its main.py is as `flash` wrote it."""
        return self.files.get(MAIN) in self.written.get(MAIN, ())


def call(function: str, *arguments: object) -> str:
    return f"{function}({', '.join(map(repr, arguments))})\n"


def survey(device: str, names: Iterable[str] = (), *, reset: bool = True) -> Survey:
    """Look at what flash has written, and at the named files. Stops whatever is running."""
    approach = find_approach(device, reset=reset)
    lines = [line.partition(" ") for line in execute(device, [call("survey", *names)], approach)]
    try:
        board = msgspec.json.decode({word: rest for word, _, rest in lines}["board"], type=Survey)
        board.files = dict(rest.split(" ", 1)[::-1] for word, _, rest in lines if word == "file")
    except (KeyError, ValueError):
        raise LexibotError("its answer was garbled; check its cable and try again") from None
    board.approach = approach
    return board


def execute(device: str, calls: Iterable[str], approach: Approach, helpers: str = "") -> list[str]:
    """Make the calls in order, up to the first that fails; return the lines that they print.

    `helpers` defines the functions, on a board that cannot run the installer.
    """
    command = [sys.executable, "-m", "mpremote", "connect", f"port:{device}"]
    command += ["sleep", str(approach.pause)] + ([] if approach.reset else ["resume"])
    # Scripts travel as files in a private folder: a command line would show a board's secrets.
    with tempfile.TemporaryDirectory(prefix="lexibot-") as folder:
        for number, script in enumerate(["", helpers or _installer_once(), *_scripts(calls)]):
            path = Path(folder, f"{number}.py")
            path.write_text(f"{script}print('done')\n", encoding="utf-8", newline="\n")
            command += ["run", str(path)]
        status, lines = _watch(command)
    if any("failed to access" in line for line in lines):
        SerialLink(device).close()  # says better than mpremote why a port will not open
        raise InUse(device)
    if status:
        raise _failure(lines)
    return lines


def _installer_once() -> str:
    with _PARSING:
        return _installer()


@cache
def _installer() -> str:
    script = "boards/installer.py"
    sources = {**firmware_sources(), script: installer_source()}
    return with_built_ins(folded(sources)[script]).decode() + "\n"


def _scripts(calls: Iterable[str]) -> Iterator[str]:
    script = ""
    for line in calls:
        if script and len(script) + len(line) > SCRIPT_BYTES:
            yield script
            script = ""
        script += line
    yield script


def _watch(command: list[str]) -> tuple[int, list[str]]:
    """Run a command for as long as it keeps printing."""
    lines: list[str] = []
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        assert process.stdout
        while True:
            watchdog = threading.Timer(SILENCE_SECONDS, process.kill)
            watchdog.start()
            try:
                line = process.stdout.readline()
            finally:
                watchdog.cancel()
            if not line:
                return process.wait(), lines
            lines.append(line.decode(errors="replace").strip())


def _failure(lines: list[str]) -> LexibotError:
    """What went wrong. Only a board's exception is quoted: the rest may hold its secrets."""
    if "done" not in lines:
        return NoPrompt("MicroPython does not answer")
    raised = re.fullmatch(r"(OS|Memory|Value|Import)Error: .*", lines[-1])
    if not raised or any("mpremote" in line for line in lines):  # its own traceback, then
        return LexibotError("it was reset or unplugged; try again, which repairs it")
    if re.match(r"OSError: (\[Errno )?28\b", raised[0]):
        return Refused("its filesystem is full; remove files with mpremote, and try again")
    return Refused(f"it failed with {raised[0]}; try again")
