"""A medium that mishears as a measured room did."""

from array import array

from lexicore import const
from lexicore.channel import Channel

_DRAWS = const(65536)


class ConfusingChannel(Channel):
    """Each signal has its own chances of being missed, and of arriving as each signal."""

    VARYING = ("bounds",)
    UNSAVED = VARYING

    def __init__(self, signals: int, counts: "list[int]", pointing: int) -> None:
        """Take a row of `counts` per signal: how often it was missed, then heard as each."""
        super().__init__(signals, 1, pointing)
        self.bounds = array("i")  # the same as running shares of _DRAWS
        for start in range(0, len(counts), 1 + signals):
            row = counts[start : start + 1 + signals]
            total, running = sum(row), 0
            for count in row:
                running += count
                self.bounds.append((running * _DRAWS + total // 2) // total)

    def carry(self, signal: int) -> int:
        drawn = self.generator.bits()
        start = signal * (1 + self.signals)
        heard = -1  # NONE, unless the draw passes the first bound
        for i in range(self.signals):
            heard += drawn >= self.bounds[start + i]
        return heard
