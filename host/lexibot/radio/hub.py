"""Shares one radio among the links to a team's robots."""

import hashlib
import secrets
import threading
import time
from collections.abc import Collection
from queue import Empty, SimpleQueue

from lexibot.errors import LexibotError
from lexibot.links import LinkLost
from lexibot.radio import Radio
from lexibot.util.text import printable
from lexicore.radio.station import EVERYONE, FRAME, HERE, IDENTITY_BYTES, Station

CALL_SECONDS = 0.15
QUIET_CALLS = 10  # with a fifth of all packets lost, these miss a robot once in 27,000
LISTEN_SECONDS = 0.05


class Hub:
    def __init__(self, radio: Radio, key: bytes) -> None:
        self.radio = radio
        self._station = Station(key, secrets.token_bytes(IDENTITY_BYTES), b"", hashlib.sha256)
        self._began = time.monotonic()
        self._lock = threading.Lock()  # packets must leave in the order of their numbers
        self._inboxes: dict[bytes, SimpleQueue[bytes]] = {}
        self._answers: dict[bytes, tuple[str, float]] = {}  # each address's name, and when heard
        self._answered = threading.Condition(self._lock)
        self._open = True
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def link(self, address: bytes) -> "RadioLink":
        inbox = self._inboxes[address] = SimpleQueue()
        return RadioLink(self, address, inbox)

    def send(self, address: bytes, frame: bytes) -> None:
        with self._lock:
            self.radio.send(address, self._station.wrap(address, frame, self._now()))

    def call(self) -> None:
        """Ask all in range for their names, which `answered_since` gives."""
        with self._lock:
            self.radio.send(EVERYONE, self._station.call(self._now()))

    def answered_since(self, began: float, wanted: Collection[str] = ()) -> dict[str, bytes]:
        """The address of each robot that has said its name since then, by `time.monotonic`."""
        with self._lock:
            return self._by_name(self._names_since(began), wanted)

    def identity_at(self, address: bytes) -> bytes | None:
        """What the robot at this address drew when it started."""
        return self._station.identities.get(address)

    def roll_call(
        self, seconds: float, wanted: Collection[str] = (), to: bytes = EVERYONE
    ) -> dict[str, bytes]:
        """Each robot's address. Calls until the wanted have answered or, else, no more do."""
        began = time.monotonic()
        found: dict[bytes, str] = {}
        quiet = 0

        def heard() -> dict[bytes, str]:
            return self._names_since(began)

        def complete() -> bool:
            return set(wanted) <= set(heard().values()) if wanted else quiet >= QUIET_CALLS

        with self._answered:
            while not complete() and ((found and not wanted) or time.monotonic() < began + seconds):
                self.radio.send(to, self._station.call(self._now()))
                # A call to everyone gets its full time, in which a namesake would answer too.
                self._answered.wait_for(lambda: to != EVERYONE and complete(), CALL_SECONDS)
                quiet = quiet + 1 if found and found == heard() else 0
                found = heard()
        return self._by_name(found, wanted)

    def close(self) -> None:
        self._open = False
        self._listener.join()
        self.radio.close()

    def _names_since(self, began: float) -> dict[bytes, str]:
        return {at: name for at, (name, when) in self._answers.items() if when >= began}

    def _by_name(self, names: dict[bytes, str], wanted: Collection[str]) -> dict[str, bytes]:
        addresses: dict[str, bytes] = {}
        for address, name in names.items():
            if (not wanted or name in wanted) and addresses.setdefault(name, address) != address:
                both = " and ".join(sorted(map(self.radio.spell, (addresses[name], address))))
                raise LexibotError(
                    f"the robots at {both} are both named {name};"
                    " rename one: lexibot flash --port PORT --name NAME"
                )
        return dict(sorted(addresses.items()))

    def _now(self) -> int:
        return int(time.monotonic() - self._began)

    def _listen(self) -> None:
        while self._open:
            if heard := self.radio.receive(LISTEN_SECONDS):
                self._take(*heard)

    def _take(self, address: bytes, packet: bytes) -> None:
        with self._answered:
            form, _, body = self._station.unwrap(address, packet, self._now())
            if form == HERE:
                name = printable(body.decode(errors="replace")) or self.radio.spell(address)
                self._answers[address] = name, time.monotonic()
                self._answered.notify_all()
        if form == FRAME and address in self._inboxes:
            self._inboxes[address].put(body)


class RadioLink:
    def __init__(self, hub: Hub, radio_address: bytes, inbox: SimpleQueue[bytes]) -> None:
        self.address = hub.radio.spell(radio_address)
        self.radio_address = radio_address
        self._hub = hub
        self._inbox = inbox
        self._open = True

    def send(self, frame: bytes) -> None:
        if not self._open:
            raise LinkLost(f"the link to {self.address} was closed")
        self._hub.send(self.radio_address, frame)

    def receive(self, timeout: float) -> bytes | None:
        try:
            return self._inbox.get(timeout=timeout)
        except Empty:
            return None

    def close(self) -> None:
        self._open = False
