"""Requests and replies over a link that may lose, repeat or damage frames."""

import json
import logging
import random
import struct
import threading
import time
from collections.abc import Callable
from typing import Any

from lexibot.errors import LexibotError
from lexibot.links import Link, LinkLost
from lexibot.links.timeouts import Timeouts
from lexibot.util.text import printable
from lexicore.radio import messages as r
from lexicore.wire import messages as m
from lexicore.wire.remote import pack, reply_to, unpack

MAX_TEXT_BYTES = 60_000  # an offset has 16 bits
# Each module defines its requests first, so theirs are the names that stay.
REQUEST_NAMES = {
    value: name
    for module in (r, m)
    for name, value in reversed(vars(module).items())
    if isinstance(value, int)
}

_log = logging.getLogger(__name__)


def frames_are_shown() -> bool:
    """Tell whether every frame goes to the debug log, as it does with `-v`."""
    return _log.isEnabledFor(logging.DEBUG)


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
        self._timeouts = Timeouts()
        self._previous = b""  # the last request
        self._unanswered = 0  # of its tries

    def ask(self, kind: int, payload: bytes = b"") -> bytes:
        """Send a request; return the payload of its reply."""
        in_sequence = kind >= m.SETUP
        sequence = self._sequences[in_sequence] = (self._sequences[in_sequence] + 1) & 255
        request = pack(kind, sequence, payload)
        retries = 0
        for timeout in self._timeouts.for_tries(kind, self.patience, self.leeway):
            if self._cancelled.is_set():
                raise Cancelled
            if reply := self._try(request, timeout):
                break
            retries += 1
        else:
            raise LinkLost(f"no answer on {self.link.address}")
        self._timeouts.answered(kind, retries)
        self._count_losses()
        self._previous, self._unanswered = request, retries
        declined, answer = reply
        if not declined:
            return answer
        if answer[:1] == bytes((m.OUT_OF_STEP,)):
            raise OutOfStep
        reason = "no reason given" if kind == m.EXPLAIN else self.read_text(m.EXPLAIN)
        raise RobotFailed(printable(reason))

    def hello(self) -> str:
        """The robot's name; empty if it was never given one."""
        protocol, *name = self.ask(m.HELLO)
        if protocol != m.PROTOCOL:
            raise LexibotError(
                f"the robot on {self.link.address} speaks protocol {protocol}, and this Lexibot"
                f" speaks {m.PROTOCOL}; run `lexibot flash`"
            )
        return printable(bytes(name).decode(errors="replace"))

    def describe(self) -> dict[str, Any]:
        try:
            text = self.read_text(m.DESCRIBE) or "{}"
            about: dict[str, Any] = json.loads(text, object_hook=_printable_values)
        except ValueError:  # it rebooted between two chunks
            raise LinkLost(f"the answer on {self.link.address} was cut short") from None
        return about

    def read_text(self, kind: int) -> str:
        """Ask for a text, chunk by chunk."""
        text = chunk = self.ask(kind, struct.pack("<H", 0))
        while len(chunk) == m.MAX_PAYLOAD and len(text) < MAX_TEXT_BYTES:
            text += (chunk := self.ask(kind, struct.pack("<H", len(text))))
        return text.decode(errors="replace")

    def _try(self, request: bytes, timeout: float) -> tuple[bool, bytes] | None:
        if logged := frames_are_shown():
            _log.debug("to %s: %s", self.link.address, _in_words(request))
        self.link.send(request)
        deadline = time.monotonic() + timeout
        while timeout > 0 and (frame := self.link.receive(timeout)) is not None:
            if logged:
                _log.debug("from %s: %s", self.link.address, _in_words(frame))
            if reply := reply_to(request, frame):
                return reply
            if self._unanswered and reply_to(self._previous, frame):
                self._unanswered -= 1
            timeout = deadline - time.monotonic()
        return None

    def _count_losses(self) -> None:
        """Note the previous request's unanswered tries: a slow robot has answered them by now."""
        if self._unanswered:
            self._timeouts.frame_lost()
            if self._on_retry and not self.leeway:  # tries overflow the buffer during a slow hook
                self._on_retry(self._unanswered)


def _printable_values(values: dict[str, Any]) -> dict[str, Any]:
    return {key: printable(v) if isinstance(v, str) else v for key, v in values.items()}


def _in_words(frame: bytes) -> str:
    """A frame for the log. Keys and passwords never travel in frames."""
    if not (fields := unpack(frame)):
        return f"a damaged frame [{frame.hex(' ')}]"
    kind, sequence, payload = fields
    request = kind & ~(m.REPLY | m.PROBLEM)
    answer = " declined" if kind & m.PROBLEM else " reply" if kind & m.REPLY else ""
    return f"{REQUEST_NAMES.get(request, request)}{answer} #{sequence} [{payload.hex(' ')}]"
