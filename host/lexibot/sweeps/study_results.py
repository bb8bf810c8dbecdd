"""A study's results, finished or not: as runs, arrays, frames and statistics."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from lexibot.coordinator.run import Run
from lexibot.games.experiment import Experiment
from lexibot.measures.records import column, column_names, records_of
from lexibot.measures.statistics import statistics
from lexibot.runlog.loaded import FRAMES, load_log
from lexibot.runlog.study_folder import SUMMARY, StudyFolder, read_plan
from lexibot.settings.declarations import unknown
from lexibot.util.extras import require

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Study:
    """The finished runs of a study. `study["solved_at"]` has an entry for each, as in a sweep.

    It stands for its folder wherever a path to one is taken.
    """

    folder: Path
    runs: list[Run]
    experiment: Experiment
    planned: int  # how many runs it has once it is finished

    def __fspath__(self) -> str:
        return str(self.folder)

    def __getitem__(self, name: str) -> NDArray[Any]:
        records = records_of(self.runs, self.experiment.measures)
        if name not in column_names(records):
            raise unknown("a column", name, column_names(records))
        return column(records, name)

    def summary(self) -> dict[str, Any]:
        measures = self.experiment.measures
        return statistics([records_of(self.runs, measures)], measures) | {
            "summary": str(self.folder / SUMMARY),
            "results": [run.summary() for run in self.runs],
        }

    def frame(self, what: str = "runs") -> "pd.DataFrame":
        """The runs for pandas; or the exchanges, rounds, tables or faults of all, with seeds."""
        if what not in ("runs", *FRAMES):
            raise unknown("a part of a study", what, ("runs", *FRAMES))
        pandas = require("pandas", "pandas")
        settings = self.experiment.setting_columns()
        frame: pd.DataFrame = pandas.DataFrame([run.summary() | settings for run in self.runs])
        if what == "runs":
            return frame
        folder = StudyFolder(self.folder, read_plan(self.folder))
        if parts := folder.from_each_log(lambda log: load_log(log).frame(what)):
            frame = pandas.concat(parts, names=["seed"]).reset_index("seed").reset_index(drop=True)
        return frame


def open_study(folder: StudyFolder) -> Study:
    """Read the results of a study's finished runs from their logs."""
    runs = [Run(**vars(o), log=folder.log_of(seed)) for seed, o in folder.outcomes().items()]
    return Study(folder.path, runs, folder.plan.experiment, folder.plan.runs)
