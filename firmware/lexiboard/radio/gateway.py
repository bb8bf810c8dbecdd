"""A board on the host's cable that lends it a radio. It holds no key, and reads no packet."""

from time import ticks_diff, ticks_ms

from lexicore import TYPE_CHECKING, const
from lexicore.radio.tunnel import RECEIPT, Unwrapper, wrap

if TYPE_CHECKING:
    from typing import Any

    from lexiboard.radio import Radio

_LEASE_MS = const(1500)


class Gateway:
    """Passes packets both ways; up only just after the host sent one, as unread writes stall."""

    def __init__(self, radio: "Radio", cable: "Any") -> None:
        self.radio = radio
        self.cable = cable
        self.unwrapper = Unwrapper()
        self.asked_at = ticks_ms()
        self.wanted = False

    def step(self, timeout_ms: int) -> bool:
        self.wanted = self.wanted and ticks_diff(ticks_ms(), self.asked_at) < _LEASE_MS
        try:
            heard = self.radio.receive(timeout_ms)
            if heard and self.wanted:
                self.cable.write(wrap(*heard))
        except OSError:
            pass
        return self.wanted

    def overhear(self, byte: int) -> None:
        line = self.unwrapper.feed(byte)
        if line:
            self.asked_at, self.wanted = ticks_ms(), True
            try:
                self.cable.write(RECEIPT)
                self.radio.send(*line)
            except (OSError, ValueError):  # the packet is lost, and its sender will try again
                pass
