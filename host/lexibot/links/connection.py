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
from lexicore.wire import messages as m
from lexicore.wire.frames import MAX_PAYLOAD, pack, unpack

# Until a link has lost a frame, a late reply is more likely than a lost one.
TRUSTING_TIMEOUT = 0.25
GUESSED_ROUND_TRIP = 0.025
SHORTEST_TIMEOUT = 0.004
LONGEST_TIMEOUT = 1.0
BACKOFF = 1.25  # gentle, since waiting longer does not make a loss less likely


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
        self._previous = (0, 0)  # that request's kind and sequence
        self._unanswered = 0  # of its tries

    def ask(self, kind: int, payload: bytes = b"") -> bytes:
        in_sequence = kind >= m.SETUP
        sequence = self._sequences[in_sequence] = (self._sequences[in_sequence] + 1) & 255
        frame = pack(kind, sequence, payload)
        usual = self._round_trips.get(kind, GUESSED_ROUND_TRIP)
        timeout = max(self._shortest, 2 * usual)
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
            timeout = min(BACKOFF * timeout, max(timeout, LONGEST_TIMEOUT, self.leeway / 30))
        self._count_losses()
        self._previous, self._unanswered = (kind, sequence), retries
        if retries:  # the reply may answer any of the tries, so it only nudges the estimate
            self._round_trips[kind] = 1.1 * usual
        else:
            seconds = time.monotonic() - started
            self._round_trips[kind] = (3 * self._round_trips.get(kind, seconds) + seconds) / 4
        reply_kind, answer = reply
        if not reply_kind & m.PROBLEM:
            return answer
        if answer[:1] == bytes((m.OUT_OF_STEP,)):
            raise OutOfStep
        raise RobotFailed("no reason given" if kind == m.EXPLAIN else self.read_text(m.EXPLAIN))

    def _count_losses(self) -> None:
        """A robot that was only slow has by now answered every try of the previous request."""
        if self._unanswered > 0:
            self._shortest = max(SHORTEST_TIMEOUT, self._shortest / 4)
            if self._on_retry and not self.leeway:  # tries overflow the buffer during a slow hook
                self._on_retry(self._unanswered)

    def _await(self, kind: int, sequence: int, timeout: float) -> tuple[int, bytes] | None:
        deadline = time.monotonic() + timeout
        while timeout > 0 and (frame := self.link.receive(timeout)) is not None:
            if (reply := unpack(frame)) and reply[0] & m.REPLY:
                request = reply[0] & ~(m.REPLY | m.PROBLEM), reply[1]
                if request == (kind, sequence):
                    return reply[0], reply[2]
                self._unanswered -= request == self._previous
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
        try:
            about: dict[str, Any] = json.loads(self.read_text(m.DESCRIBE) or "{}")
        except ValueError:  # it rebooted between two chunks
            raise LinkLost(f"the answer on {self.link.address} was cut short") from None
        return about

    def read_text(self, kind: int) -> str:
        text = chunk = self.ask(kind, pack_values("<H", 0))
        while len(chunk) == MAX_PAYLOAD and len(text) < 4096:
            text += (chunk := self.ask(kind, pack_values("<H", len(text))))
        return printable(text)


def printable(data: bytes) -> str:
    """What a robot says is shown on terminals, which would act on control characters."""
    return "".join(c if c.isprintable() else " " for c in data.decode(errors="replace"))
