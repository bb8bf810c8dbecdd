"""The statistics of many runs, with 95% intervals."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexibot.measures.measure import SOLVED_AT, Measure, rule_table
from lexibot.measures.records import Records, column_names, unknown_in
from lexibot.util.text import aligned, counted, share

Z = 1.959964
_FIRST_T = (math.nan, 12.706, 4.303, 3.182, 2.776, 2.571)  # for the mean of 1 to 6 values
FEWEST_FOR_INTERVAL = 6  # even the whole range of fewer values is less than a 95% interval
_EXACT = 2**36  # shares are summed as integers of this size, so that their order does not matter

Interval = tuple[float, float]


class Estimate(NamedTuple):
    """A value, and the two ends of its 95% interval."""

    value: float
    low: float
    high: float


def share_interval(successes: int, total: int) -> Interval:
    """Return Wilson's interval for a share, which stays sound at 0 and 100%."""
    centre = (successes + Z**2 / 2) / (total + Z**2)
    half = Z * math.sqrt(successes * (total - successes) / total + Z**2 / 4) / (total + Z**2)
    return (centre - half if successes else 0.0, centre + half if successes < total else 1.0)


def student_t(values: int) -> float:
    """Return how many standard errors a mean's interval reaches each way; NaN for one value."""
    if values <= len(_FIRST_T):
        return _FIRST_T[max(0, values - 1)]
    freedom = values - 1
    return Z + 2.372272 / freedom + 2.822499 / freedom**2 + 2.55585 / freedom**3  # Fisher's series


def median_interval(values: NDArray[Any]) -> Interval | None:
    """Return the median's interval, or None if there are too few values.

    It comes from order statistics, and so holds whatever the distribution.
    """
    if len(values) < FEWEST_FOR_INTERVAL:
        return None
    rank = max(0, math.floor((len(values) - Z * math.sqrt(len(values))) / 2) - 1)
    low, high = np.sort(values)[[rank, -1 - rank]]
    return float(low), float(high)


def statistics(batches: Iterable[Records], measures: Sequence[Measure]) -> dict[str, Any]:
    """Summarise runs. The result does not depend on how they are batched.

    The median is that of the solved runs, and a mean that of the runs in which it is known.
    """
    summed = [measure for measure in measures if measure.name != SOLVED_AT.name]
    sums, counts = dict.fromkeys(summed, 0), dict.fromkeys(summed, 0)
    runs, times = 0, [np.empty(0, np.int64)]
    for batch in batches:
        runs += len(batch)
        times.append(batch["solved_at"][batch["solved"]])
        for measure in summed:
            if measure.name in column_names(batch):
                values = batch[measure.name][~unknown_in(batch[measure.name])]
                whole = np.rint(values * _EXACT).astype(np.int64) if measure.out_of else values
                sums[measure] += int(whole.sum())
                counts[measure] += len(values) * (_EXACT if measure.out_of else 1)
    solved_at = np.concatenate(times)
    solved = len(solved_at)
    return {
        "runs": runs,
        "solved_runs": solved,
        "success_rate": solved / runs if runs else None,
        "success_interval": share_interval(solved, runs) if runs else None,
        "median_solved_at": float(np.median(solved_at)) if solved else None,
        "median_interval": median_interval(solved_at),
    } | {
        measure.statistic: sums[measure] if measure.total else _mean(sums[measure], counts[measure])
        for measure in summed
    }


def _mean(total: int, count: int) -> float | None:
    return round(total / count, 9) if count else None


def in_words(found: dict[str, Any], measures: Sequence[Measure]) -> list[str]:
    """Word the statistics of at least one run as lines for people."""
    low, high = found["success_interval"]
    lines = [
        f"Solved: {share(found['success_rate'])} of {counted(found['runs'], 'run')}"
        f" (95% interval {share(low)} to {share(high)})"
    ]
    if found["solved_runs"]:
        interval = found["median_interval"]
        lines.append(
            f"Median of the {counted(found['solved_runs'], 'solved run')}:"
            f" {found['median_solved_at']:,.0f} exchanges until solved"
            + (" (95% interval {:,.0f} to {:,.0f})".format(*interval) if interval else "")
        )
    means = [m for m in measures if not (m.total or m.rule) and found.get(m.statistic) is not None]
    return [
        *lines,
        "Means: " + ", ".join(f"{m.label.lower()} {m.worded(found[m.statistic])}" for m in means),
        *aligned(rule_table(measures, lambda measure: found[measure.statistic])),
    ]
