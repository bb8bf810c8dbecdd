"""Measures over time, across runs, with 95% bands."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import isnan
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lexibot.measures.curve_sums import SHARE_UNIT, CurveSums
from lexibot.measures.measure import Measure
from lexibot.measures.statistics import student_t
from lexibot.settings.declarations import unknown
from lexibot.util.csvfile import write_csv
from lexibot.util.files import noting_inputs
from lexibot.util.outputs import CSV, Output

COLUMNS = ("round", "exchanges", "measure", "mean", "low", "high")
_DECIMALS = 11  # that the sums of shares hold


class Band(NamedTuple):
    """A measure's mean at each round of a curve, with its 95% interval. What is unknown is NaN."""

    mean: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """Measures over time, across runs. `curve["efficiency"]` is that measure's `Band`."""

    runs: int
    rounds: NDArray[np.int64] = field(repr=False)  # played so far, from 0 to the longest run's
    exchanges: NDArray[np.float64] = field(repr=False)  # the mean by then
    bands: dict[Measure, Band] = field(repr=False)
    round_noun: str = field(repr=False)
    inputs: frozenset[Path] = field(default=frozenset(), repr=False)  # the files read for it

    @classmethod
    def of(cls, sums: CurveSums, round_noun: str, inputs: frozenset[Path] = frozenset()) -> Self:
        exchanges = sums.totals[:, 0, 1].astype(float) / sums.runs
        bands = {m: _band(m, *sums.totals[:, at].T) for at, m in enumerate(sums.measures) if at}
        return cls(sums.runs, sums.rounds, exchanges, bands, round_noun, inputs)

    def __getitem__(self, name: str) -> Band:
        return self.bands[self.measure(name)]

    @property
    def measures(self) -> list[str]:
        """The names of the measures."""
        return [measure.name for measure in self.bands]

    def measure(self, name: str) -> Measure:
        """Return the declaration of the measure with this name."""
        if name not in self.measures:
            raise unknown("a measure of this curve", name, self.measures)
        return list(self.bands)[self.measures.index(name)]

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """Yield the `COLUMNS` for each round, and each measure that is known in it."""
        names = self.measures
        rounds = np.array(list(self.bands.values())).transpose(2, 0, 1).tolist()
        for *when, bands in zip(self.rounds.tolist(), self.exchanges.tolist(), rounds, strict=True):
            for name, (mean, *ends) in zip(names, bands, strict=True):
                if not isnan(mean):
                    yield *when, name, mean, *(None if isnan(end) else end for end in ends)

    def write_csv(self, path: str | Path) -> None:
        """Write the rows as CSV."""
        with noting_inputs(self.inputs), Output(path, CSV).text() as file:
            write_csv(file, COLUMNS, self.rows())


def _band(measure: Measure, runs: NDArray[Any], sums: NDArray[Any], squares: NDArray[Any]) -> Band:
    unit = SHARE_UNIT if measure.out_of else 1
    scatter = runs * squares * unit - sums * sums  # the variance, times (runs * unit) squared
    if measure.out_of:  # equal shares differ by their rounding alone
        scatter = np.where(scatter > 2 * runs * runs * unit, scatter, 0)
    reach = np.array(list(map(student_t, runs)))
    runs, sums, scatter = (whole.astype(float) for whole in (runs, sums, scatter))
    with np.errstate(invalid="ignore", divide="ignore"):  # no run, or only one, may know it
        mean = sums / (runs * unit)
        half = reach * np.sqrt(scatter / (runs - 1)) / (runs * unit)
    lines = np.clip([mean, mean - half, mean + half], 0, 1 if measure.out_of else None)
    return Band(*lines.round(_DECIMALS) if measure.out_of else lines)
