"""Asking a serial port which robot is there."""

import time
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from lexibot.errors import LexibotError
from lexibot.links import LinkLost
from lexibot.links.connection import Connection
from lexibot.links.program import ProgramStatus
from lexibot.links.serial import SerialLink, Unavailable
from lexibot.util import shell
from lexibot.util.threads import at_once

GREETING_SECONDS = 5.0  # an ESP32 may reboot when its port is opened
SEARCH_SECONDS = 2.5  # for a robot that was lost; it must outlast that reboot too
NUDGE_SECONDS = 0.5


class AtPrompt(LinkLost):
    """MicroPython is there, and runs nothing."""


class Installed(msgspec.Struct):
    """What `flash` put on a board besides the firmware, as people know it. It holds no secret."""

    program: list[str] = []  # the program's file, then its modules'
    rules: dict[str, str] = {}  # each file's name, by the rule's name on the wire
    radio: str | None = None


class Description(msgspec.Struct):
    """What the running firmware says about itself."""

    name: str
    machine: str | None = None
    micropython: str | None = None
    build: str | None = None
    installed: Installed = msgspec.field(default_factory=Installed)
    tables: dict[str, Any] | None = None
    program: ProgramStatus | None = None
    radio: dict[str, Any] = {}


class Greeted(NamedTuple):
    name: str
    link: SerialLink


class _Greeter:
    """A link that notices MicroPython's prompts, the raw one too."""

    def __init__(self, link: SerialLink) -> None:
        self.address = link.address
        self._link = link
        self._nudge_at = time.monotonic() + NUDGE_SECONDS

    def send(self, frame: bytes) -> None:
        if time.monotonic() >= self._nudge_at:
            self._link.leave_raw_repl()
        self._link.send(frame)

    def receive(self, timeout: float) -> bytes | None:
        frame = self._link.receive(timeout)
        if frame is None and self._link.at_prompt and not self._link.revives:
            raise AtPrompt(f"the board on {self.address} does not run Lexibot")
        return frame

    def close(self) -> None:
        self._link.close()


def greet(link: SerialLink, seconds: float = GREETING_SECONDS) -> str:
    """The robot's name, or LinkLost. A link that revives starts a board that is at the prompt."""
    # A robot whose files were copied by hand has no name, and goes by its port.
    return Connection(_Greeter(link), seconds).hello() or link.address


def describe(link: SerialLink, name: str, seconds: float = GREETING_SECONDS) -> Description:
    return msgspec.convert({**Connection(link, seconds).describe(), "name": name}, Description)


def open_robot(port: str, seconds: float = GREETING_SECONDS, *, revive: bool = False) -> Greeted:
    """Open a port and greet its robot. If none answers, the port is closed again."""
    link = SerialLink(port)
    link.revives = revive
    try:
        return Greeted(greet(link, seconds), link)
    except BaseException:
        link.close()
        raise


def open_robots(
    ports: Iterable[str], seconds: float, *, revive: bool
) -> tuple[list[Greeted], list[str]]:
    """The robots that answer on these ports, and what is wrong with the other ports."""

    def attempt(port: str) -> Greeted | str:
        try:
            return open_robot(port, seconds, revive=revive)
        except (Unavailable, LexibotError) as error:
            return str(error)
        except LinkLost as error:
            return f"{error}; if it is a board, run `lexibot flash --port {shell.command(port)}`"

    answers = at_once(attempt, ports)
    robots = [answer for answer in answers if isinstance(answer, Greeted)]
    return robots, [answer for answer in answers if isinstance(answer, str)]
