"""Chooses between code for any size of table, and quicker code for one size.

Both give the same results. The first is compiled once for a rule. The second saves about a third
of the time and takes seconds to compile, so it is made only for a size that is played for long.
"""

import threading
from collections.abc import Callable

from lexibot.simulator.jit.compiler import compiled
from lexibot.simulator.jit.layout import layout_of

REPAYING_SECONDS = 12  # of play at one size, in the job ahead or in all jobs so far
TRIAL_SECONDS = 0.3  # of play, before its pace is trusted


class Tiers:
    """Holds the `layout` to use for a function over an object, and times the play."""

    def __init__(self, function: Callable[..., None], owner: object) -> None:
        self.sized = layout_of(owner)
        self._code = compiled(function, self.sized)
        repaid = self._code.is_kept() or self._code.cache.seconds_missed() >= REPAYING_SECONDS
        self.layout = self.sized if repaid else layout_of(owner, any_size=True)
        self._advised = repaid
        self._seconds, self._runs = 0.0, 0
        self._lock = threading.Lock()

    def repays(self, seconds: float, runs: int, ahead: int) -> bool:
        """Note that some runs took so long. Tell one caller if those ahead repay the sized code."""
        with self._lock:
            if self._advised:
                return False
            self._code.cache.note_missed(seconds)
            self._seconds += seconds
            self._runs += runs
            foreseen = ahead * self._seconds / self._runs
            self._advised = self._seconds >= TRIAL_SECONDS and foreseen >= REPAYING_SECONDS
            return self._advised
