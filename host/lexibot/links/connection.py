"""Requests and replies over a link that may lose, repeat or damage frames."""

import json
import random
import threading
import time
from collections.abc import Callable
from struct import pack as pack_values
from typing import Any

from lexibot.errors import LexibotError
from lexibot.links import Link, LinkLost
from lexicore import messages as m
from lexicore.frames import MAX_PAYLOAD, pack, unpack

# Until a link has lost a frame, a late reply is more likely than a lost one.
TRUSTING_TIMEOUT = 0.25
SHORTEST_TIMEOUT = 0.004
LONGEST_TIMEOUT = 1.0


class OutOfStep(Exception):
    """The robot is not where the host left it: it has rebooted, or is another robot."""


class RobotFailed(Exception):
    """The robot could not carry out a request. The message is the robot's."""


class Cancelled(Exception):
    """The run is being stopped from another thread."""


class Connection:
    """One request at a time, sent again until its reply arrives."""

    def __init__(
        self,
        link: Link,
        patience: float,
        on_retry: Callable[[int], None] | None = None,
        cancelled: threading.Event | None = None,
    ) -> None:
        self.link = link
        self.patience = patience  # seconds of silence after which the link counts as lost
        self.leeway = 0.0  # more seconds, for a robot whose program may be busy with a motor
        self._on_retry = on_retry
        self._cancelled = cancelled or threading.Event()
        # Random, so that replies still on their way to an earlier connection match nothing.
        self._sequences = list(random.SystemRandom().randbytes(2))
        self._round_trips: dict[int, float] = {}
        self._shortest = TRUSTING_TIMEOUT

    def ask(self, kind: int, payload: bytes = b"") -> bytes:
        in_sequence = kind >= m.SETUP
        sequence = self._sequences[in_sequence] = (self._sequences[in_sequence] + 1) & 255
        frame = pack(kind, sequence, payload)
        usual = self._round_trips.get(kind)
        timeout = TRUSTING_TIMEOUT if usual is None else max(self._shortest, 3 * usual)
        started = time.monotonic()
        retries = 0
        while True:
            if self._cancelled.is_set():
                raise Cancelled
            self.link.send(frame)
            if reply := self._await(kind, sequence, timeout):
                break
            if time.monotonic() - started >= self.patience + self.leeway:
                raise LinkLost(f"no answer on {self.link.address}")
            retries += 1
            # A busy robot reads nothing, and its input buffer holds only so many tries.
            timeout = min(2 * timeout, max(timeout, LONGEST_TIMEOUT, self.leeway / 30))
        if retries:
            self._shortest = max(SHORTEST_TIMEOUT, self._shortest / 4)
            # The reply may answer any of the tries, so it only nudges the estimate.
            self._round_trips[kind] = 1.1 * (usual or TRUSTING_TIMEOUT / 10)
            if self._on_retry and not self.leeway:  # a slow hook is no fault of the link
                self._on_retry(retries)
        else:
            seconds = time.monotonic() - started
            self._round_trips[kind] = seconds if usual is None else usual + (seconds - usual) / 4
        reply_kind, answer = reply
        if not reply_kind & m.PROBLEM:
            return answer
        if answer[:1] == bytes((m.OUT_OF_STEP,)):
            raise OutOfStep
        raise RobotFailed("no reason given" if kind == m.EXPLAIN else self.read_text(m.EXPLAIN))

    def _await(self, kind: int, sequence: int, timeout: float) -> tuple[int, bytes] | None:
        deadline = time.monotonic() + timeout
        while timeout > 0 and (frame := self.link.receive(timeout)) is not None:
            reply = unpack(frame)
            if reply and reply[0] & ~m.PROBLEM == kind | m.REPLY and reply[1] == sequence:
                return reply[0], reply[2]
            timeout = deadline - time.monotonic()
        return None

    def hello(self) -> str:
        """The robot's name; empty if it was never given one."""
        reply = self.ask(m.HELLO)
        if reply[0] != m.PROTOCOL:
            raise LexibotError(
                f"the robot on {self.link.address} speaks protocol {reply[0]}, and this Lexibot"
                f" speaks {m.PROTOCOL}; run `lexibot flash`"
            )
        return printable(reply[1:])

    def describe(self) -> dict[str, Any]:
        about: dict[str, Any] = json.loads(self.read_text(m.DESCRIBE) or "{}")
        return about

    def read_text(self, kind: int) -> str:
        text = chunk = self.ask(kind, pack_values("<H", 0))
        while len(chunk) == MAX_PAYLOAD and len(text) < 4096:
            text += (chunk := self.ask(kind, pack_values("<H", len(text))))
        return printable(text)


def printable(data: bytes) -> str:
    """What a robot says is shown on terminals, which would act on control characters."""
    return "".join(c if c.isprintable() else " " for c in data.decode(errors="replace"))
