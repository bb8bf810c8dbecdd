"""When a robot sends a request again."""

from time import ticks_diff, ticks_ms

from lexicore import TYPE_CHECKING, const

if TYPE_CHECKING:
    from collections.abc import Iterator

_SHORTEST_MS = const(5)
_LONGEST_MS = const(200)


class Retry:
    """Estimates the round trip, and times each try by it."""

    def __init__(self) -> None:
        self.usual_ms = 0
        self.margin_ms = _LONGEST_MS  # while nothing is lost, a late reply is the likelier

    def timeouts(self, patience_ms: int) -> "Iterator[int]":
        """How long to wait after each try of one request, until the patience is used up."""
        self.started = ticks_ms()
        timeout = self.first_ms = min(_LONGEST_MS, self.margin_ms + 3 * self.usual_ms)
        while ticks_diff(ticks_ms(), self.started) < patience_ms:
            yield timeout
            timeout = min(_LONGEST_MS, timeout + timeout // 4)

    def answered(self) -> None:
        waited = ticks_diff(ticks_ms(), self.started)
        if waited <= self.first_ms:
            self.usual_ms = (3 * self.usual_ms + waited) // 4
            self.margin_ms = min(_LONGEST_MS, self.margin_ms + 1)
        else:  # the reply may answer any of the tries, so it only nudges the estimate
            self.usual_ms = min(_LONGEST_MS, self.usual_ms + 1)
            self.margin_ms = max(_SHORTEST_MS, self.margin_ms // 4)
