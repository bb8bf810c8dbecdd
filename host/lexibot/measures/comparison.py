"""How much longer one setting takes than another, on the same seeds."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexibot.measures.records import Records
from lexibot.measures.statistics import median_interval


class Times(NamedTuple):
    """When each of some runs was solved."""

    seeds: NDArray[np.int32]  # in order
    solved_at: NDArray[np.float64]  # infinite if it was not
    longest: int  # the most exchanges that any of them played

    @classmethod
    def of(cls, batches: Iterable[Records]) -> "Times":
        seeds, times, longest = [np.empty(0, np.int32)], [np.empty(0)], 0
        for batch in batches:
            seeds.append(batch["seed"].copy())
            times.append(np.where(batch["solved"], batch["solved_at"], np.inf))
            longest = max(longest, int(batch["exchanges"].max()))
        return cls(np.concatenate(seeds), np.concatenate(times), longest)


class Ratio(NamedTuple):
    """One median over another, with its 95% interval."""

    value: float | None = None  # None if the runs cannot tell
    low: float | None = None  # None with too few runs
    high: float | None = None  # None also if they set no upper limit
    bound: str | None = None  # "at least" or "at most", if one of the medians is an unsolved run


def paired_ratio(ours: Times, theirs: Times) -> Ratio:
    """Divide our median by theirs, over the seeds that both played.

    An unsolved run counts as the longest. The interval joins those of the two medians on a
    logarithmic scale, and narrows as far as the same seeds are slow in both.
    """
    above = ours.solved_at[np.isin(ours.seeds, theirs.seeds)]
    below = theirs.solved_at[np.isin(theirs.seeds, ours.seeds)]
    if not len(above):
        return Ratio()
    top, bottom = float(np.median(above)), float(np.median(below))
    if not bottom or top == bottom == math.inf:
        return Ratio()
    bound = "at least" if top == math.inf else "at most" if bottom == math.inf else None
    longest = max(ours.longest, theirs.longest)
    top, bottom = min(top, longest), min(bottom, longest)
    if not ((tops := median_interval(above)) and (bottoms := median_interval(below))):
        return Ratio(top / bottom, bound=bound)
    together = _correlation(above > top, below > bottom)
    low = _end(top, bottom, min(tops[0], longest), bottoms[1], together, -1)
    high = _end(top, bottom, tops[1], min(bottoms[0], longest), together, 1)
    return Ratio(top / bottom, low, high if high < math.inf else None, bound)


def _correlation(ours: NDArray[np.bool_], theirs: NDArray[np.bool_]) -> float:
    """The correlation of two medians is that of the runs' being above them."""
    # An invented run of each kind, or a few runs that agree would look like certainty.
    return float(np.corrcoef(np.append(ours, [0, 0, 1, 1]), np.append(theirs, [0, 1, 0, 1]))[0, 1])


def _end(
    top: float, bottom: float, far_top: float, far_bottom: float, together: float, side: int
) -> float:
    """One end of the ratio's interval, from the end of each median's that pulls that way."""
    if not all(0 < value < math.inf for value in (top, far_top, far_bottom)):
        return far_top / far_bottom if far_bottom else math.inf
    ours, theirs = math.log(far_top / top), math.log(bottom / far_bottom)
    reach = math.sqrt(ours**2 + theirs**2 - 2 * together * ours * theirs)
    return top / bottom * math.exp(side * reach)
