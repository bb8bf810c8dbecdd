"""When the host sends a request again."""

import time
from collections.abc import Iterator

# Until a link has lost a frame, a late reply is more likely than a lost one.
TRUSTING_TIMEOUT = 0.25
GUESSED_ROUND_TRIP = 0.025
SHORTEST_TIMEOUT = 0.004
LONGEST_TIMEOUT = 1.0
BACKOFF = 1.25  # gentle, since waiting longer does not make a loss less likely


class Timeouts:
    """Estimates one link's round trip for each kind of request, and times each try by it."""

    def __init__(self) -> None:
        self._round_trips: dict[int, float] = {}
        self._shortest = TRUSTING_TIMEOUT
        self._started = 0.0  # by perf_counter, since monotonic ticks every 16 ms on Windows

    def for_tries(self, kind: int, patience: float, leeway: float) -> Iterator[float]:
        """How long to wait after each try of one request, until both allowances are used up."""
        timeout = max(self._shortest, 2 * self._round_trips.get(kind, GUESSED_ROUND_TRIP))
        self._started = time.perf_counter()
        yield timeout
        while time.perf_counter() - self._started < patience + leeway:
            # A busy robot reads nothing, and its input buffer holds only so many tries.
            timeout = min(BACKOFF * timeout, max(timeout, LONGEST_TIMEOUT, leeway / 30))
            yield timeout

    def answered(self, kind: int, retries: int) -> None:
        if retries:  # the reply may answer any of the tries, so it only nudges the estimate
            self._round_trips[kind] = 1.1 * self._round_trips.get(kind, GUESSED_ROUND_TRIP)
        else:
            seconds = time.perf_counter() - self._started
            self._round_trips[kind] = (3 * self._round_trips.get(kind, seconds) + seconds) / 4

    def frame_lost(self) -> None:
        self._shortest = max(SHORTEST_TIMEOUT, self._shortest / 4)
