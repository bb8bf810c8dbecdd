"""A run over time, in a few hundred points however long it was."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexibot.runlog.reader import RunLog
from lexibot.runlog.tallies import over_stretches

Numbers = NDArray[np.float64] | list[float]

POINTS = 150
LONG_RUN = 50  # rounds
FEWEST_EXCHANGES, FEWEST_TRIALS = 30, 5  # behind a point of the success curve


class Timeline(NamedTuple):
    """A run's time axis: how many rounds it has, and whether it is drawn logarithmically."""

    rounds: int
    logarithmic: bool

    def edges(self, total: int, most: int = POINTS, *, shortest: int = 1) -> list[int]:
        """Cut 0 to `total` into at most `most` stretches, even on this timeline's scale."""
        units = max(1, total // shortest)
        spaced = np.linspace(0, units, min(units, most) + 1)
        if self.logarithmic and units > most:
            spaced = np.geomspace(1, units, most)
        return sorted({0, *(round(mark) * total // units for mark in spaced)})


class Curve(NamedTuple):
    """A value for each stretch of a run."""

    rounds: Numbers  # played by the end of each stretch
    values: Numbers


class Curves(NamedTuple):
    """All that a run's page plots over time."""

    efficiency: Curve
    success: Curve  # the share of exchanges understood, or of trials that reached the goal
    length: Curve  # exchanges a round
    mean_latency: Curve
    worst_latency: Curve


def read_timeline(log: RunLog) -> Timeline:
    """Choose a run's time axis.

    It is logarithmic if the run is long, and did nearly all its learning in its first tenth.
    """
    rounds = log.rounds_played
    if rounds <= LONG_RUN:
        return Timeline(rounds, logarithmic=False)
    (early,), (late,) = over_stretches(log, "rounds", "max(efficiency)", [0, rounds // 10, rounds])
    return Timeline(rounds, logarithmic=early >= 0.9 * late)


def read_curves(log: RunLog, timeline: Timeline, exchange_succeeded: str) -> Curves:
    """Read the curves of a run with at least one exchange. See `GamePage` for the last argument."""

    def curves(table: str, sums: str, edges: list[int], ends: Numbers) -> list[Curve]:
        return [Curve(ends, sum_) for sum_ in np.array(over_stretches(log, table, sums, edges)).T]

    rounds = timeline.edges(timeline.rounds)
    efficiency, length, exchanges = curves(
        "rounds", "avg(efficiency), avg(exchanges), sum(exchanges)", rounds, [*rounds[1:]]
    )
    totals = [0, *map(int, np.cumsum(exchanges.values))]
    latencies = "avg(latency), max(latency)"
    if exchange_succeeded:
        # Such rounds are split, since a large team may agree within one.
        cuts = timeline.edges(totals[-1], shortest=FEWEST_EXCHANGES)
        sums, ends = f"avg({exchange_succeeded}), {latencies}", np.interp(cuts[1:], totals, rounds)
        success, mean, worst = curves("exchanges", sums, cuts, ends)
    else:
        trials = timeline.edges(timeline.rounds, shortest=FEWEST_TRIALS)
        [success] = curves("rounds", "avg(successes)", trials, [*trials[1:]])
        mean, worst = curves("exchanges", latencies, totals, length.rounds)
    return Curves(efficiency, success, length, mean, worst)
