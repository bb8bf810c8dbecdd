"""The team's tables at moments of a run, and what can be read from them without its rule."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexibot.measures.language import Choices
from lexibot.reports.curves import Timeline
from lexibot.runlog.reader import RunLog

TableArray = NDArray[np.int16]

PAGE_CELLS = 2_000_000  # table entries that a page may hold, at a byte each
FEWEST_MOMENTS, MOST_MOMENTS = 12, 60
FEW_ROUNDS, FEW_TABLES = 200, 3_000  # up to both, every round is a moment


class Snapshot(NamedTuple):
    """The team at one moment of a run."""

    rounds: int  # played so far
    tables: list[TableArray]  # of the first robots, as many as a page can hold
    choices: Choices  # of all the robots
    information: float


def read_snapshots(log: RunLog, timeline: Timeline, meanings: list[int]) -> list[Snapshot]:
    """Read the team from before the first round to after the last. Only `meanings` can come up."""
    experiment = log.experiment
    shapes = experiment.shapes
    entries = max(math.prod(shape) for shape in shapes)
    moments = min(MOST_MOMENTS, max(FEWEST_MOMENTS, PAGE_CELLS // (entries * len(shapes))))
    rounds = timeline.rounds
    if rounds <= FEW_ROUNDS and rounds * len(shapes) <= min(FEW_TABLES, PAGE_CELLS // 8 // entries):
        moments = rounds + 2
    times = sorted({min(1, rounds), *timeline.edges(rounds, moments - 2)})
    kept = PAGE_CELLS // (entries * len(times))

    def snapshot(played: int) -> Snapshot:
        cells = log.cells_after(played)
        tables = [np.reshape(table, shape) for table, shape in zip(cells, shapes, strict=True)]
        information = mutual_information(np.stack(tables[: experiment.speakers])[:, meanings])
        return Snapshot(played, tables[:kept], experiment.language(cells), information)

    return [snapshot(played) for played in times]


def mutual_information(senders: TableArray) -> float:
    """Compute how many bits a random sender's signal tells about an evenly drawn meaning."""
    best = senders == senders.max(axis=2, keepdims=True)
    picks = (best / best.sum(axis=2, keepdims=True)).mean(axis=0)  # a tie is broken at random
    return max(0.0, _entropy(picks.mean(axis=0)) - _entropy(picks) / len(picks))


def _entropy(chances: NDArray[Any]) -> float:
    possible = chances[chances > 0]
    return float(-(possible * np.log2(possible)).sum())
