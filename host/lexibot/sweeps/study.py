"""A study: many runs on one bench, unattended, in a folder with a log each and one summary."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from lexibot.benches import Bench
from lexibot.coordinator.conductor import advise_resume
from lexibot.coordinator.run import Run, check_team, reopened, resume, run_on, seated, where_again
from lexibot.coordinator.watcher import Watcher
from lexibot.errors import BadInput
from lexibot.games.experiment import Experiment
from lexibot.games.registry import AnyExperiment, tagged
from lexibot.inputs.prepare import Source
from lexibot.measures.records import records_of
from lexibot.measures.statistics import statistics
from lexibot.runlog.writer import unused_path
from lexibot.settings.fields import checked_count
from lexibot.settings.where import Where
from lexibot.util.csvfile import write_csv
from lexibot.util.lock import Lock
from lexibot.util.outputs import (
    CSV,
    JSON,
    Output,
)
from lexibot.worlds import reattach

FORMAT = 1
MAX_RUNS = 10_000
PLAN = "study.json"
SUMMARY = "summary.csv"


class StudyPlan(msgspec.Struct):
    format: int
    experiment: AnyExperiment
    runs: int
    where: Where
    robots: list[str]


@dataclass(frozen=True)
class Study:
    folder: Path
    runs: list[Run]
    experiment: Experiment

    def summary(self) -> dict[str, Any]:
        measures = self.experiment.measures
        return statistics([records_of(self.runs, measures)], measures) | {
            "summary": str(self.folder / SUMMARY),
            "results": [run.summary() for run in self.runs],
        }


def study(
    game: Source,
    runs: int,
    *,
    log: str | Path | None = None,
    bench: Bench | None = None,
    watcher: Watcher | None = None,
    **options: Any,
) -> Study:
    """Like `run`, for seeds `seed` + k. `log` names a folder; the same study in it is continued."""
    runs = checked_count("on robots, runs", runs, MAX_RUNS)
    with seated(game, options, bench) as (experiment, where, bench):
        experiment.seeds(runs)
        folder = Path(log or unused_path(experiment, "-study"))
        plan = StudyPlan(FORMAT, experiment, runs, where, list(bench.present() or ()))
        if (folder / PLAN).exists():
            if read_plan(folder).experiment != experiment or read_plan(folder).runs > runs:
                raise BadInput(f"{folder} holds another study; choose another --log")
        elif folder.is_file() or any(folder.glob("*")):
            raise BadInput(f"{folder} exists; with --runs, --log names a new folder")
        return _carry_out(plan, folder, bench, watcher)


def resume_study(
    folder: str | Path,
    *,
    bench: Bench | None = None,
    watcher: Watcher | None = None,
    world: Any = None,
    **where: Any,
) -> Study:
    """Finish the run that was interrupted, then play those that are left."""
    plan = read_plan(Path(folder))
    reattach(plan.experiment.world, world)
    plan.where = where_again(plan.where, plan.robots, where)
    with reopened(plan.where, where, bench) as bench:
        check_team(bench, plan.experiment)
        return _carry_out(plan, Path(folder), bench, watcher)


def read_plan(folder: Path) -> StudyPlan:
    try:
        stored = msgspec.json.decode((folder / PLAN).read_bytes())
        plan = msgspec.convert(stored | {"experiment": tagged(stored["experiment"])}, StudyPlan)
    except (OSError, msgspec.DecodeError) as error:
        raise BadInput(f"{folder} holds no study: {error}") from None
    if plan.format > FORMAT:
        raise BadInput(
            f"{folder} has format {plan.format}, from a later Lexibot; upgrade to read it"
        )
    return plan


def _carry_out(plan: StudyPlan, folder: Path, bench: Bench, watcher: Watcher | None) -> Study:
    runs: list[Run] = []
    if watcher:
        watcher.study_started(plan.experiment.seeds(plan.runs))
    with closing(Lock(folder)):
        with Output(folder / PLAN, JSON).binary() as file:
            file.write(msgspec.json.encode(plan))
        try:
            for seed in plan.experiment.seeds(plan.runs):
                log = folder / f"seed-{seed}.sqlite"
                if log.exists():
                    world, wait = plan.experiment.world, plan.where.wait
                    runs.append(resume(log, bench=bench, watcher=watcher, world=world, wait=wait))
                else:
                    runs.append(
                        run_on(bench, plan.experiment.with_seed(seed), plan.where, log, watcher)
                    )
                if len(runs) % (1 + len(runs) // 50) == 0:  # each rewrites every row
                    _write_summary(plan, folder, runs)
            _write_summary(plan, folder, runs)
        except BaseException as error:
            advise_resume(error, folder)
            raise
    return Study(folder, runs, plan.experiment)


def _write_summary(plan: StudyPlan, folder: Path, runs: list[Run]) -> None:
    settings = plan.experiment.setting_columns()
    rows = [run.summary() | settings for run in runs]
    with Output(folder / SUMMARY, CSV, default=True).text() as file:
        write_csv(file, list(rows[0]), (row.values() for row in rows))
