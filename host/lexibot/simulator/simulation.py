"""Many runs of one experiment, and their statistics."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import msgspec
import numpy as np
from numpy.typing import NDArray

from lexibot.errors import BadInput
from lexibot.games.experiment import Experiment
from lexibot.inputs.prepare import Source, complete, resolve
from lexibot.inputs.toml_file import DEFAULT_RUNS, checked_runs
from lexibot.measures.curve_sums import CurveSums, added
from lexibot.measures.learning_curve import LearningCurve
from lexibot.measures.records import Records, column, column_names, csv_lines
from lexibot.measures.statistics import statistics
from lexibot.settings.cores import checked_jobs
from lexibot.settings.declarations import unknown
from lexibot.settings.keywords import SettingKeywords
from lexibot.util.csvfile import csv_line
from lexibot.util.files import noting_inputs
from lexibot.util.outputs import CSV, Output


@dataclass(frozen=True)
class Simulation:
    """The results of many runs. `simulation["solved_at"]` is that column, as an array."""

    experiment: Experiment
    records: Records
    seconds: float  # spent playing, without loading or compiling the code
    inputs: frozenset[Path] = frozenset()  # the files that were read for it
    _sums: CurveSums | None = field(default=None, repr=False)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in (names := column_names(self.records)):
            raise unknown("a column", name, names)
        return column(self.records, name)

    @property
    def success_rate(self) -> float:
        """The share of the runs that were solved."""
        return float(self._statistics["success_rate"])

    @property
    def median_solved_at(self) -> float | None:
        """The median `solved_at` of the solved runs; None if none was solved."""
        median: float | None = self._statistics["median_solved_at"]
        return median

    @cached_property
    def curve(self) -> LearningCurve:
        """The measures over time, across the runs."""
        if self._sums is None:
            raise BadInput("this simulation has no curve; call simulate with curve=True")
        return LearningCurve.of(self._sums, self.experiment.round_noun, self.inputs)

    def summary(self) -> dict[str, Any]:
        """Return the statistics and the settings, as `--json` prints them."""
        settings = msgspec.to_builtins(self.experiment.settings)
        return self._statistics | {"seconds": self.seconds, "settings": settings}

    def write_csv(self, path: str | Path) -> None:
        """Write one row for each run, with the settings."""
        settings = self.experiment.setting_columns()
        with noting_inputs(self.inputs), Output(path, CSV).text() as file:
            file.write(csv_line([*column_names(self.records), *settings]))
            file.writelines(csv_lines(self.records, settings.values()))

    @cached_property
    def _statistics(self) -> dict[str, Any]:
        return statistics([self.records], self.experiment.measures)


class SimulationJob:
    """A simulation that has been checked, and is ready to play."""

    def __init__(
        self, game: Source, runs: int | None, jobs: int | None, settings: Mapping[str, Any]
    ) -> None:
        with noting_inputs() as self._inputs:
            request = resolve(game, settings)
            runs = checked_runs(runs, request.runs or DEFAULT_RUNS)
            self._jobs = checked_jobs(jobs)
            self.experiment = complete(request)
        self.seeds = self.experiment.seeds(runs)

    def play(self, progress: Callable[[int], None], *, curve: bool = False) -> Simulation:
        """Play the runs, as a sweep of one cell."""
        from lexibot.simulator.batches import Task, play_all, threads  # numba is slow to import

        progress(0)
        task = Task("the only cell", self.experiment, curve)
        with threads(self._jobs) as workers:
            records = np.empty(len(self.seeds), workers.engine(task).dtype)
            done, total = 0, None
            started = time.perf_counter()
            for _, (batch, sums) in play_all(workers, [(task, self.seeds)]):
                first = batch["seed"][0] - self.seeds.start
                records[first : first + len(batch)] = batch
                total = added([total, sums])
                done += len(batch)
                progress(done)
        seconds = time.perf_counter() - started
        return Simulation(self.experiment, records, seconds, frozenset(self._inputs), total)


def simulate(
    game: Source,
    runs: int | None = None,
    *,
    curve: bool = False,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
    **settings: Unpack[SettingKeywords],
) -> Simulation:
    """Play `runs` runs, by default 1,000, in the compiled simulator; run k has seed `seed` + k.

    `game` may be an experiment file, which the other arguments override.
    With `curve`, the result has a learning curve too.
    `progress` is called with the number of runs finished so far, first with 0.
    """
    if curve not in (True, False):
        raise BadInput("curve is True or False; for a file, call .curve.write_csv on the result")
    job = SimulationJob(game, runs, jobs, settings)
    return job.play(progress or (lambda done: None), curve=curve)
