"""A study's folder: its plan, a log for each seed, and a summary."""

import warnings
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

import msgspec

from lexibot.errors import BadInput, Notice
from lexibot.games.experiment import Experiment
from lexibot.measures.outcome import Outcome
from lexibot.runlog.migrations import experiment_from
from lexibot.runlog.reader import RunLog
from lexibot.runlog.replay import replayed_outcome
from lexibot.settings.where import Where
from lexibot.util.csvfile import write_csv
from lexibot.util.database import Damaged, checksum
from lexibot.util.files import note_input
from lexibot.util.outputs import JSON, Output
from lexibot.util.text import counted

FORMAT = 2
PLAN = "study.json"
SUMMARY = "summary.csv"

_Result = TypeVar("_Result")


class StudyPlan(msgspec.Struct):
    """What a study's folder was asked for."""

    experiment: Experiment
    runs: int
    where: Where
    robots: list[str]


class StudyFolder(NamedTuple):
    """A study, finished or not. Its results are read from its logs, never from its summary."""

    path: Path
    plan: StudyPlan

    @property
    def experiment(self) -> Experiment:
        return self.plan.experiment

    @property
    def seeds(self) -> range:
        return self.experiment.seeds(self.plan.runs)

    def log_of(self, seed: int) -> Path:
        return self.path / f"seed-{seed}.sqlite"

    def from_each_log(self, read: Callable[[RunLog], _Result]) -> dict[int, _Result]:
        """Open the log of each run that has begun, and return what `read` gives, by seed."""
        results = {}
        for seed in self.seeds:
            if (path := self.log_of(seed)).exists():
                with RunLog(path) as log:
                    if log.experiment != self.experiment.with_seed(seed):
                        raise BadInput(
                            f"{path} is not this study's run with seed {seed}; move it away,"
                            " and resume the study"
                        )
                    results[seed] = read(log)
        return results

    def outcomes(self) -> dict[int, Outcome]:
        """The results of the runs that have ended, all by one definition of each measure."""
        logged = self.from_each_log(lambda log: (log.outcome, frozenset(log.redefined)))
        if len({redefined for outcome, redefined in logged.values() if outcome}) > 1:
            logged = self.from_each_log(
                lambda log: (replayed_outcome(log) if log.redefined else log.outcome, frozenset())
            )
        return {seed: outcome for seed, (outcome, _) in logged.items() if outcome}

    def remark_if_unfinished(self) -> None:
        finished = sum(self.from_each_log(lambda log: log.outcome is not None).values())
        if finished < self.plan.runs:
            runs = counted(self.plan.runs, "run")
            remark = f"{self.path} has not ended; it has finished {finished:,} of {runs}"
            warnings.warn(remark, Notice, stacklevel=2)

    def write_runs(self, file: IO[str], outcomes: Mapping[int, Outcome]) -> None:
        """Write CSV with a row for each of these runs: its results, its log and the settings."""
        settings = self.experiment.setting_columns()
        rows = [
            outcome.summary() | {"log": str(self.log_of(seed))} | settings
            for seed, outcome in outcomes.items()
        ]
        names = list(rows[-1]) if rows else ["seed"]
        write_csv(file, names, (map(row.get, names) for row in rows))

    def write_plan(self) -> None:
        stored = {"format": FORMAT} | msgspec.to_builtins(self.plan)
        with Output(self.path / PLAN, JSON).binary() as file:
            file.write(msgspec.json.encode(stored | {"checksum": checksum([stored])}))


def study_at(path: str | PathLike[str]) -> StudyFolder | None:
    """The study that a folder, or its study.json, stands for; else None."""
    folder = Path(path).parent if Path(path).name == PLAN else Path(path)
    if not (folder / PLAN).is_file():
        return None
    for name in (PLAN, SUMMARY):
        note_input(folder / name)
    return StudyFolder(folder, read_plan(folder))


def read_plan(folder: Path) -> StudyPlan:
    path = folder / PLAN
    try:
        stored = msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
        format, written = stored["format"], stored.pop("checksum", None)
        if format > FORMAT:
            raise BadInput(
                f"{path} is damaged, or has format {format}, from a later Lexibot;"
                " upgrade to read it"
            )
        if (format, written) not in ((1, None), (FORMAT, checksum([stored]))):
            raise msgspec.DecodeError
        experiment = experiment_from(stored["experiment"])
        where = msgspec.convert(stored["where"], Where)
        return StudyPlan(experiment, int(stored["runs"]), where, stored["robots"])
    except OSError as error:
        raise BadInput(f"{folder} holds no study: {error}") from None
    except (msgspec.DecodeError, UnicodeError, KeyError, TypeError):
        raise Damaged(
            f"{path} is damaged, or is not a study's; move it away, or name another folder"
        ) from None
