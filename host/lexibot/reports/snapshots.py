"""The team's tables at moments of a run, and what can be read from them without its rule."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexibot.games.experiment import Experiment
from lexibot.games.language import Choices, choices_in
from lexibot.reports.curves import Timeline
from lexibot.runlog.reader import RunLog
from lexibot.worlds import TableWorldSpec
from lexicore.fixed import NONE

Table = NDArray[np.int16]

PAGE_CELLS = 2_000_000  # table entries that a page may hold, at a byte each
FEWEST_MOMENTS, MOST_MOMENTS = 12, 60


class Snapshot(NamedTuple):
    rounds: int  # played so far
    tables: list[Table]  # of the first robots, as many as a page can hold
    choices: Choices
    guesses: NDArray[np.intp]  # for each robot that sends, the meaning it takes each signal for
    information: float


def read_snapshots(log: RunLog, timeline: Timeline) -> list[Snapshot]:
    """From before the first round to after the last."""
    experiment = log.experiment
    shapes = experiment.shapes
    cells = max(math.prod(shape) for shape in shapes)
    moments = min(MOST_MOMENTS, max(FEWEST_MOMENTS, PAGE_CELLS // (cells * len(shapes))))
    times = timeline.edges(timeline.rounds, moments - 1)
    kept = PAGE_CELLS // (cells * len(times))

    def snapshot(played: int) -> Snapshot:
        tables = log.tables(played)
        if experiment.settings.game == "lexicon":
            senders = np.stack(tables)
            choices = _sole_best(senders).tolist()  # as `choices_in`, at a large team's speed
        else:
            senders = tables[0][None]
            choices = choices_in(experiment, log.cells_after(played))
        guesses = _sole_best(senders.swapaxes(1, 2))
        return Snapshot(played, tables[:kept], choices, guesses, mutual_information(senders))

    return [snapshot(played) for played in times]


def _sole_best(rows: Table) -> NDArray[np.intp]:
    """The place of each row's highest entry; NONE on a tie, or if that entry is 0."""
    top = rows.max(axis=-1, keepdims=True)
    decided = ((rows == top).sum(axis=-1) == 1) & (top[..., 0] > 0)
    return np.where(decided, rows.argmax(axis=-1), NONE)


def mutual_information(senders: Table) -> float:
    """In bits, between an evenly drawn meaning and the signal that a random sender picks."""
    best = senders == senders.max(axis=2, keepdims=True)
    picks = (best / best.sum(axis=2, keepdims=True)).mean(axis=0)  # a tie is broken at random
    return max(0.0, _entropy(picks.mean(axis=0)) - _entropy(picks) / len(picks))


def _entropy(chances: NDArray[Any]) -> float:
    possible = chances[chances > 0]
    return float(-(possible * np.log2(possible)).sum())


def misunderstandings(experiment: Experiment, snapshot: Snapshot) -> NDArray[np.float64]:
    """Speakers by listeners: the share of meanings that would fail. NaN where two cannot talk."""
    signals = np.array(snapshot.choices)
    robots, meanings = signals.shape
    # One more row, in which a speaker's NONE finds that nobody understands.
    guesses = np.vstack([snapshot.guesses.T, np.full(robots, NONE)]).astype(np.int8)
    failures = np.zeros((robots, robots), np.uint8)
    for meaning in range(meanings):
        failures += guesses[signals[:, meaning]] != meaning
    talk = ~np.eye(robots, dtype=bool)
    if experiment.links is not None:
        firsts, seconds = np.array(experiment.links).T
        talk[:] = False
        talk[firsts, seconds] = talk[seconds, firsts] = True
    return np.where(talk, failures / meanings, np.nan)


def steps_forward(experiment: Experiment) -> NDArray[np.bool_] | None:
    """States by actions: whether that brings the goal nearer. None unless the world is a table."""
    world = experiment.world
    if not isinstance(world, TableWorldSpec):
        return None
    nearer = world.build().nearer
    forward = [nearer(move, at // world.actions) for at, move in enumerate(world.moves)]
    return np.reshape(forward, (world.states, world.actions))


def chance_level(experiment: Experiment) -> float | None:
    """The efficiency of robots that choose at random, where that is known."""
    if experiment.settings.game == "lexicon":
        meanings = experiment.shapes[0][0]
        return 1 / meanings if meanings > 1 else None
    forward = steps_forward(experiment)
    if forward is None or not forward.any():
        return None
    return float(forward[forward.any(axis=1)].mean())
