"""The team's frames on a radio: the core's station, given a clock, a hash and chance."""

from binascii import unhexlify
from hashlib import sha256
from os import urandom
from time import ticks_add, ticks_diff, ticks_ms

from lexicore import TYPE_CHECKING
from lexicore.radio.station import CALL, EVERYONE, IDENTITY_BYTES, Station

if TYPE_CHECKING:
    from lexiboard.radio import Radio


class Air:
    def __init__(self, radio: "Radio", key: str, name: bytes) -> None:
        self.radio = radio
        self.station = Station(unhexlify(key), urandom(IDENTITY_BYTES), name, sha256)
        self.seconds = 0
        self.second_began = ticks_ms()

    def now(self) -> int:
        """Seconds since the start, by the ticks: a program may set the board's own clock."""
        passed = ticks_diff(ticks_ms(), self.second_began) // 1000
        self.seconds += passed
        self.second_began = ticks_add(self.second_began, 1000 * passed)
        return self.seconds

    def call(self) -> None:
        self.transmit(EVERYONE, self.station.call(self.now()))

    def send(self, address: bytes, frame: bytes) -> None:
        self.transmit(address, self.station.wrap(address, frame, self.now()))

    def receive(self, timeout_ms: int) -> "tuple[int, bytes, bytes, bytes]":
        """One packet's form (0 if there was none for us), address, sender and body."""
        now = self.now()  # also keeps the count from missing a wrap of the ticks
        try:
            heard = self.radio.receive(timeout_ms)
        except OSError:
            heard = None
        if heard is None:
            return 0, b"", b"", b""
        address, packet = heard
        form, sender, body = self.station.unwrap(address, packet, now)
        if form == CALL:
            self.transmit(address, body)
        return form, address, sender, body

    def transmit(self, address: bytes, packet: bytes) -> None:
        try:
            self.radio.send(address, packet)
        except OSError:  # the packet may have arrived all the same: only a reply counts
            pass
