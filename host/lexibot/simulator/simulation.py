"""Many runs of one experiment, and their statistics."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from lexibot.csvfile import write_csv
from lexibot.errors import BadInput
from lexibot.experiment import Experiment, prepare
from lexibot.intervals import median_interval, share_interval
from lexibot.settings import Settings

MAX_RUNS = 10_000_000


@dataclass(frozen=True)
class Simulation:
    """`simulation["solved_at"]` is that column as an array, with an entry a run."""

    experiment: Experiment
    records: NDArray[np.void]
    seconds: float  # spent playing, without loading or compiling the code

    def __getitem__(self, column: str) -> NDArray[Any]:
        values = self.records[column]
        return values.astype(str) if column == "digest" else values

    @property
    def success_rate(self) -> float:
        return float(self["solved"].mean())

    @property
    def median_solved_at(self) -> float | None:
        """Of the solved runs."""
        return float(np.median(self["solved_at"][self["solved"]])) if self.success_rate else None

    def summary(self) -> dict[str, Any]:
        solved_at = np.sort(self["solved_at"][self["solved"]])
        summary = {
            "runs": len(self.records),
            "success_rate": self.success_rate,
            "success_interval": share_interval(len(solved_at), len(self.records)),
            "median_solved_at": self.median_solved_at,
            "median_interval": median_interval(solved_at) if len(solved_at) else None,
            "mean_efficiency": float(self["efficiency"].mean()),
            "exchanges": int(self["exchanges"].sum()),
            "seconds": self.seconds,
            "settings": msgspec.to_builtins(self.experiment.settings),
        }
        if self.experiment.settings.game == "oneway":
            summary["capped_trials"] = int(self["capped"].sum())
        return summary

    def write_csv(self, path: str | Path) -> None:
        """A row a run, with the settings."""
        settings = self.experiment.setting_columns()
        names = self.records.dtype.names
        assert names
        write_csv(path, [*names, *settings], ((*row, *settings.values()) for row in self._rows()))

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        for start in range(0, len(self.records), 10_000):
            yield from plain_rows(self.records[start : start + 10_000])


def plain_rows(records: NDArray[np.void]) -> Iterator[tuple[Any, ...]]:
    """Records as Python values, with None where a run never got there."""
    columns = []
    for name in records.dtype.names or ():
        values = (records[name].astype(str) if name == "digest" else records[name]).tolist()
        columns.append([None if v < 0 else v for v in values] if name.endswith("_at") else values)
    return zip(*columns, strict=True)


def simulate(
    game: str | Settings,
    runs: int = 1000,
    *,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
    **settings: Any,
) -> Simulation:
    """Play `runs` runs in the compiled simulator; run k has seed `seed` + k.

    `progress` is called with the number of runs finished so far.
    """
    experiment = prepare(game, settings)
    if not 1 <= runs <= MAX_RUNS:
        raise BadInput(f"runs must be a whole number from 1 to {MAX_RUNS:,}, not {runs}")
    seeds = experiment.seeds(runs)

    from lexibot.simulator.engine import Engine, checked_jobs  # numba is slow to import

    jobs = checked_jobs(jobs)
    engine = Engine(experiment)
    records = np.empty(runs, engine.dtype)
    done = 0
    started = time.perf_counter()
    for batch in engine.batches(seeds, jobs):
        records[done : done + len(batch)] = batch
        done += len(batch)
        if progress:
            progress(done)
    return Simulation(experiment, records, time.perf_counter() - started)
