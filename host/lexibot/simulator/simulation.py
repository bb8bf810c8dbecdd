"""Many runs of one experiment, and their statistics."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from lexibot.games.experiment import Experiment
from lexibot.inputs.prepare import prepare
from lexibot.inputs.toml_file import DEFAULT_RUNS, checked_runs, resolve
from lexibot.measures.records import Records, column, csv_lines, field_names, statistics
from lexibot.settings.fields import unknown
from lexibot.settings.games import Settings
from lexibot.util.csvfile import csv_line
from lexibot.util.outputs import (
    CSV,
    Output,
)


@dataclass(frozen=True)
class Simulation:
    """`simulation["solved_at"]` is that column as an array, with an entry a run."""

    experiment: Experiment
    records: Records
    seconds: float  # spent playing, without loading or compiling the code

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in (names := field_names(self.experiment.settings.game)):
            raise unknown("a column", name, names)
        return column(self.records, name)

    @property
    def success_rate(self) -> float:
        return float(self["solved"].mean())

    @property
    def median_solved_at(self) -> float | None:
        """Of the solved runs."""
        return float(np.median(self["solved_at"][self["solved"]])) if self.success_rate else None

    def summary(self) -> dict[str, Any]:
        summary = statistics([self.records]) | {
            "seconds": self.seconds,
            "settings": msgspec.to_builtins(self.experiment.settings),
        }
        if self.experiment.settings.game == "oneway":
            summary["capped_trials"] = int(self["capped"].sum())
        return summary

    def write_csv(self, path: str | Path) -> None:
        """A row a run, with the settings."""
        settings = self.experiment.setting_columns()
        with Output(path, CSV).text() as file:
            file.write(csv_line([*field_names(self.experiment.settings.game), *settings]))
            file.writelines(csv_lines(self.records, settings.values()))


def simulate(
    game: str | Path | Settings,
    runs: int | None = None,
    *,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
    **settings: Any,
) -> Simulation:
    """Play `runs` runs, by default 1,000, in the compiled simulator; run k has seed `seed` + k.

    `game` may be an experiment file, which the other arguments override.
    `progress` is called with the number of runs finished so far, first with 0.
    """
    game, settings, runs_in_file = resolve(game, settings)
    experiment = prepare(game, settings)
    seeds = experiment.seeds(checked_runs(runs, runs_in_file or DEFAULT_RUNS))

    from lexibot.simulator.engine import Engine, checked_jobs  # numba is slow to import

    jobs = checked_jobs(jobs)
    progress = progress or (lambda done: None)
    progress(0)
    engine = Engine(experiment)
    records = np.empty(len(seeds), engine.dtype)
    done = 0
    started = time.perf_counter()
    for batch in engine.batches(seeds, jobs):
        records[done : done + len(batch)] = batch
        done += len(batch)
        progress(done)
    return Simulation(experiment, records, time.perf_counter() - started)
