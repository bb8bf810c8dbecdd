from collections.abc import Callable
from typing import NamedTuple

REPEATS = 3


class Row(NamedTuple):
    what: str
    unit: str
    ours: float
    yardstick: str
    theirs: float

    def __str__(self) -> str:
        """A line of a Markdown table. A ratio above 1 is in our favour."""
        ratio = self.ours / self.theirs if self.unit.endswith("/s") else self.theirs / self.ours
        ours, theirs = (
            f"{value:,.{3 if value < 1000 else 6}g}" for value in (self.ours, self.theirs)
        )
        return (
            f"| {self.what} | {ours} {self.unit} | {self.yardstick} | {theirs} {self.unit}"
            f" | {ratio:.2f}× |"
        )


def fastest(ours: Callable[[], float], theirs: Callable[[], float]) -> tuple[float, float]:
    """The best of a few rates each, taken in turns so that a busy spell hits both."""
    rates = [(ours(), theirs()) for _ in range(REPEATS)]
    return max(rate for rate, _ in rates), max(rate for _, rate in rates)
