"""A study: many runs on one bench, unattended, in a folder with a log each and one summary."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import msgspec

from lexibot.benches import Bench
from lexibot.coordinator.conductor import advise_resume
from lexibot.coordinator.run import Run, check_team, reopened, seated, where_again
from lexibot.coordinator.watcher import Watcher
from lexibot.errors import BadInput
from lexibot.games.experiment import Experiment
from lexibot.inputs.prepare import Source
from lexibot.measures.records import records_of
from lexibot.measures.statistics import statistics
from lexibot.runlog.migrations import experiment_from
from lexibot.runlog.names import reserve_default
from lexibot.settings.declarations import checked_count
from lexibot.settings.keywords import RunKeywords, WhereKeywords
from lexibot.settings.where import Where
from lexibot.sweeps.robots import MAX_RUNS, play_seeds
from lexibot.util.csvfile import write_csv
from lexibot.util.database import Damaged, checksum
from lexibot.util.files import noting_inputs
from lexibot.util.lock import Lock
from lexibot.util.outputs import CSV, JSON, Output
from lexibot.worlds import reattach

FORMAT = 2
PLAN = "study.json"
SUMMARY = "summary.csv"


class StudyPlan(msgspec.Struct):
    """What a study's folder was asked for."""

    experiment: Experiment
    runs: int
    where: Where
    robots: list[str]


@dataclass(frozen=True)
class Study:
    """The runs of a finished study."""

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
    **options: Unpack[RunKeywords],
) -> Study:
    """Play the runs with seeds `seed` + k, each as `run` does.

    `log` names a folder. If that holds the same study, it is continued.
    """
    runs = checked_count("on robots, runs", runs, MAX_RUNS)
    with noting_inputs(), seated(game, options, bench) as (experiment, where, bench):
        experiment.seeds(runs)
        plan = StudyPlan(experiment, runs, where, list(bench.present() or ()))
        with closing(Lock(Path(log)) if log else reserve_default(experiment, "-study")) as lock:
            folder = lock.path
            if (folder / PLAN).exists():
                earlier = read_plan(folder)
                if earlier.experiment != experiment or earlier.runs > runs:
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
    **where: Unpack[WhereKeywords],
) -> Study:
    """Finish the run that was interrupted, then play those that are left."""
    plan = read_plan(Path(folder))
    reattach(plan.experiment.world, world)
    plan.where = where_again(plan.where, plan.robots, where)
    with reopened(plan.where, where, bench) as bench, closing(Lock(Path(folder))):
        check_team(bench, plan.experiment)
        return _carry_out(plan, Path(folder), bench, watcher)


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


def _write_plan(plan: StudyPlan, folder: Path) -> None:
    stored = {"format": FORMAT} | msgspec.to_builtins(plan)
    with Output(folder / PLAN, JSON).binary() as file:
        file.write(msgspec.json.encode(stored | {"checksum": checksum([stored])}))


def _carry_out(plan: StudyPlan, folder: Path, bench: Bench, watcher: Watcher | None) -> Study:
    experiment, seeds = plan.experiment, plan.experiment.seeds(plan.runs)
    summary = Output(folder / SUMMARY, CSV, default=True)
    _write_plan(plan, folder)
    if watcher:
        watcher.study_started(seeds)
    logs = {seed: folder / f"seed-{seed}.sqlite" for seed in seeds}
    runs: list[Run] = []
    try:
        for run in play_seeds(bench, plan.where, experiment, logs, watcher):
            runs.append(run)
            # Each writing holds every row, so they thin out.
            if len(runs) % (1 + len(runs) // 50) == 0 or len(runs) == plan.runs:
                _write_summary(summary, experiment, runs)
    except BaseException as error:
        if not isinstance(error, BadInput):
            advise_resume(error, folder)
        raise
    return Study(folder, runs, experiment)


def _write_summary(summary: Output, experiment: Experiment, runs: list[Run]) -> None:
    settings = experiment.setting_columns()
    rows = [run.summary() | settings for run in runs]
    with summary.text() as file:
        write_csv(file, list(rows[-1]), ([row[name] for name in rows[-1]] for row in rows))
