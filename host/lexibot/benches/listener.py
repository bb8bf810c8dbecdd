"""Follows a team's language by radio, while robots come and go."""

import threading
import time
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import msgspec

from lexibot.errors import LexibotError
from lexibot.links import LinkLost
from lexibot.links.connection import Connection, RobotFailed
from lexibot.radio.heard import Event, Heard, Vocabulary, judge
from lexibot.radio.hub import CALL_SECONDS, Hub
from lexibot.util.text import printable
from lexicore.fixed import NONE
from lexicore.radio.messages import WORDS

GONE_SECONDS = 5.0  # of silence, after which a robot has left
HURRIED_SECONDS = 1.0  # to wait for a robot whose earlier words can stand in
READINGS = 3


class Listener:
    """Starts from the robots that a roll call found. With `picked`, it hears no others."""

    def __init__(self, hub: Hub, found: dict[str, bytes], picked: Collection[str]) -> None:
        self._hub = hub
        self._picked = picked
        self._addresses = found  # of the robots to ask next
        self._began = self._called_at = time.monotonic()
        self._asking_seconds = 0.0
        self._robots: dict[str, Vocabulary] = {}
        self._answered_at: dict[str, float] = {}
        self._identities: dict[str, bytes | None] = {}
        self._connections: dict[bytes, Connection] = {}
        self._shape: tuple[int, int] | None = None
        self._closing = threading.Event()
        self._threads = ThreadPoolExecutor(64)

    def hear(self) -> Heard:
        """Ask the robots that answered the last call for their words."""
        began = time.monotonic()
        before, names = self._robots, list(self._addresses)
        asked = dict(zip(names, self._threads.map(self._ask, names), strict=True))
        self._answered_at |= dict.fromkeys(names, began)
        self._asking_seconds = time.monotonic() - began
        known = before | self._of_one_size(asked)
        self._robots = {
            name: known[name]
            for name in self._picked or known
            if name in known and began - self._answered_at[name] < GONE_SECONDS
        }
        events: dict[str, Event] = {name: "left" for name in before if name not in self._robots}
        for name in names:
            identity = self._hub.identity_at(self._addresses[name])
            if name not in before:
                events[name] = "joined"
            elif identity != self._identities[name]:
                events[name] = "rebooted"
            elif known[name] != before[name]:
                events[name] = "changed"
            self._identities[name] = identity
        return judge(self._robots, round(time.monotonic() - self._began, 3), events)

    def call(self) -> None:
        """Find out who is in range. The wait leaves the robots at least half of the time."""
        since, self._called_at = self._called_at, time.monotonic()
        with suppress(LinkLost):  # if the host's own radio drops out, the robots have left
            self._hub.call()
        time.sleep(max(CALL_SECONDS, min(self._asking_seconds, HURRIED_SECONDS)))
        self._addresses = self._hub.answered_since(since, self._picked)

    def close(self) -> None:
        self._closing.set()
        self._threads.shutdown(cancel_futures=True)

    def _ask(self, name: str) -> Vocabulary:
        address, earlier = self._addresses[name], self._robots.get(name)
        if address not in self._connections:
            self._connections[address] = Connection(self._hub.link(address), 0, None, self._closing)
        connection = self._connections[address]
        connection.patience = HURRIED_SECONDS if earlier else GONE_SECONDS
        try:
            for _ in range(READINGS):  # it may reboot between two chunks
                with suppress(msgspec.DecodeError):
                    return _vocabulary(connection.read_text(WORDS))
            return earlier or Vocabulary(problem="its answer makes no sense; listen again")
        except LinkLost as error:
            return earlier or Vocabulary(problem=str(error))
        except RobotFailed as error:
            return Vocabulary(problem=str(error))

    def _of_one_size(self, robots: dict[str, Vocabulary]) -> dict[str, Vocabulary]:
        """Refuse a team of two games at the start. Later, a stranger must not end the listening."""
        shapes = {words.shape: name for name, words in robots.items() if words.says}
        if self._shape is None and len(shapes) > 1:
            sizes = " and ".join(f"{name} {m}x{s}" for (m, s), name in shapes.items())
            raise LexibotError(
                f"the robots' tables differ in size ({sizes}); pick some with --robot"
            )
        self._shape = self._shape or next(iter(shapes), None)
        return robots | {
            name: Vocabulary(problem="it plays another game, at {}x{}".format(*words.shape))
            for name, words in robots.items()
            if words.says and words.shape != self._shape
        }


def _vocabulary(text: str) -> Vocabulary:
    words = msgspec.json.decode(text, type=Vocabulary)
    meanings, signals = words.shape
    for choices, limit in ((words.says, signals), (words.understands, meanings)):
        if len(words.names) not in (0, meanings) or not all(NONE <= c < limit for c in choices):
            raise msgspec.DecodeError
    return replace(words, names=[*map(printable, words.names)], problem=printable(words.problem))
