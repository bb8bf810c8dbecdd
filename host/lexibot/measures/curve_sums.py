"""Sums of measures over runs, round by round: all that a learning curve needs of them.

The sums are whole numbers, so neither the order of the runs nor their batches change them.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lexibot.measures.measure import EXCHANGES, Measure
from lexicore.fixed import NONE

EVERY_ROUND_UNTIL = 200
SHARE_UNIT = 2**40  # a share of 1, as it is summed

ONLY_ON_CURVES = (
    Measure("understood", "Understood", "round_successes", "round_attempts"),
    Measure("words", "Words in the team"),
    Measure("distinct_words", "Distinct words"),
)


def marks_until(cap: int) -> list[int]:
    """List the rounds that a curve shows: each at first, then those of two significant digits."""
    marks = [0]
    while (last := marks[-1]) < cap:
        step = 1 if last < EVERY_ROUND_UNTIL else 10 ** (len(str(last)) - 2)
        marks.append(min(cap, last + step))
    return marks


def followed(measures: Iterable[Measure], integers: Collection[str]) -> list[Measure]:
    """Choose a curve's measures, for a game with these measures and these integers in its score."""
    states = [m for m in measures if m.name.partition(".")[0] in ("efficiency", "consensus")]
    return states + [m for m in ONLY_ON_CURVES if (m.held_in or m.name) in integers]


@dataclass(frozen=True)
class CurveSums:
    """Sums for each mark, up to the end of the longest run. A run that has ended still counts."""

    measures: Sequence[Measure]  # the first is EXCHANGES
    rounds: NDArray[np.int64]
    # By mark and measure: the runs in which it is known, the sum of its values, and of their
    # squares. They are Python's integers, which cannot overflow.
    totals: NDArray[np.object_]

    @classmethod
    def of(
        cls,
        measures: Iterable[Measure],
        integers: Mapping[str, NDArray[np.int64]],
        ends: NDArray[np.int64],
    ) -> Self:
        """Sum the scores of some runs, which have one for each mark that they reached.

        The scores stand run after run, and `ends` says where each run's stop.
        """
        measures = [EXCHANGES, *measures]
        lengths = np.diff(ends, prepend=0)
        marks = np.arange(ends[-1]) - (ends - lengths).repeat(lengths)
        rounds = np.zeros(lengths.max(), np.int64)
        np.maximum.at(rounds, marks, integers["rounds"])
        playing, ended = np.zeros((2, len(measures), 3, len(rounds) + 1), np.int64)
        for at, measure in enumerate(measures):
            for term, values in enumerate(_terms(measure, integers)):
                np.add.at(playing[at, term], marks, values)
                np.add.at(ended[at, term], lengths, values[ends - 1])  # stands from then on
        totals = (playing + ended.cumsum(axis=2)).transpose(2, 0, 1)
        return cls(measures, rounds, totals[:-1].astype(object))

    @property
    def runs(self) -> int:
        return int(self.totals[0, 0, 0])

    def plus(self, other: "CurveSums") -> "CurveSums":
        marks = np.arange(max(len(self.rounds), len(other.rounds)))
        ours, theirs = (np.minimum(marks, len(sums.rounds) - 1) for sums in (self, other))
        rounds = np.maximum(self.rounds[ours], other.rounds[theirs])
        return CurveSums(self.measures, rounds, self.totals[ours] + other.totals[theirs])


def added(parts: Iterable[CurveSums | None]) -> CurveSums | None:
    """Add up the sums of different runs; None if there are none."""
    present = filter(None, parts)
    first = next(present, None)
    return first and reduce(CurveSums.plus, present, first)


def _terms(measure: Measure, integers: Mapping[str, NDArray[np.int64]]) -> list[NDArray[Any]]:
    """What each score adds to a measure's three totals. Exchanges are too many to square."""
    count = np.ascontiguousarray(integers[measure.held_in or measure.name])
    if not measure.out_of:
        return [np.ones_like(count), count] + ([] if measure == EXCHANGES else [count * count])
    chances = integers[measure.out_of]
    known = (chances > 0) & (count != NONE)
    share = np.divide(count, chances, out=np.zeros(len(count)), where=known)
    scaled = share * SHARE_UNIT
    return [term.astype(np.int64) for term in (known, np.rint(scaled), np.rint(scaled * share))]
