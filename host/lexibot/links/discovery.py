"""Asking a serial port which robot is there."""

import time
from typing import Any

import msgspec

from lexibot.links import LinkLost
from lexibot.links.connection import Connection
from lexibot.links.serial import SerialLink

GREETING_SECONDS = 5.0  # an ESP32 may reboot when its port is opened
NUDGE_SECONDS = 0.5


class AtPrompt(LinkLost):
    """MicroPython is there, and runs nothing."""


class Program(msgspec.Struct, frozen=True):
    """What a robot says about its program. This default stands for none."""

    hooks: tuple[str, ...] = ()
    seconds: float = 0  # that a hook may take
    problem: str | None = None


class Description(msgspec.Struct):
    """What the running firmware says about itself."""

    name: str
    machine: str | None = None
    micropython: str | None = None
    build: str | None = None
    tables: dict[str, Any] | None = None
    program: Program | None = None
    radio: dict[str, Any] = {}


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


def describe(link: SerialLink, seconds: float = GREETING_SECONDS) -> Description:
    name = greet(link, seconds)
    return msgspec.convert({**Connection(link, seconds).describe(), "name": name}, Description)
