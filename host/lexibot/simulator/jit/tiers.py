"""Chooses between code for any size of table, and quicker code for one size.

Both give the same results. The first is compiled once for a rule. The second saves up to a third
of the time and takes seconds to compile, so it is waited for only at a size that is much played.
"""

from collections.abc import Callable

from lexibot.simulator.jit.compiler import compiled
from lexibot.simulator.jit.layout import layout_of

WANTED_SECONDS = 0.5  # of play at one size in all jobs so far, which earn it an idle core
REPAYING_SECONDS = 12  # of such play, which lose about as much time as compiling takes


class Tiers:
    """Holds the `layout` to use for a function over an object, and times the play."""

    def __init__(self, function: Callable[..., None], owner: object) -> None:
        self.sized = layout_of(owner)
        self._code = compiled(function, self.sized)
        repaid = self._code.is_kept() or self._code.cache.seconds_missed() >= REPAYING_SECONDS
        self.layout = self.sized if repaid else layout_of(owner, any_size=True)
        self._seconds = 0.0

    def wanted(self) -> bool:
        """Tell whether the sized code is missing, and worth compiling where nobody waits."""
        return not self._code.is_kept() and self._code.cache.seconds_missed() >= WANTED_SECONDS

    def repays(self, seconds: float) -> bool:
        """Note so much more play, and tell whether to change to the sized code now."""
        if self.layout is self.sized:
            return False
        self._code.cache.note_missed(seconds)
        self._seconds += seconds
        return self._code.is_kept() or self._seconds >= REPAYING_SECONDS
