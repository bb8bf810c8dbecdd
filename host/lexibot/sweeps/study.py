"""A study: many runs on one bench, unattended, in a folder with a log each and one summary."""

from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from lexibot.benches import Bench
from lexibot.coordinator.conductor import advise_resume
from lexibot.coordinator.run import check_team, reopened, seated, where_again
from lexibot.coordinator.watcher import Watcher
from lexibot.errors import BadInput
from lexibot.inputs.prepare import Source
from lexibot.runlog.names import reserve_default
from lexibot.runlog.study_folder import PLAN, SUMMARY, StudyFolder, StudyPlan, read_plan
from lexibot.settings.declarations import checked_count
from lexibot.settings.keywords import RunKeywords, WhereKeywords
from lexibot.sweeps.robots import MAX_RUNS, play_seeds
from lexibot.sweeps.study_results import Study
from lexibot.util.files import noting_inputs
from lexibot.util.lock import Lock
from lexibot.util.outputs import CSV, Output
from lexibot.worlds import reattach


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
                if (
                    earlier.experiment.unlabelled() != experiment.unlabelled()
                    or earlier.runs > runs
                ):
                    raise BadInput(f"{folder} holds another study; choose another --log")
            elif folder.is_file() or any(folder.glob("*")):
                raise BadInput(f"{folder} exists; with --runs, --log names a new folder")
            return _carry_out(StudyFolder(folder, plan), bench, watcher)


def resume_study(
    folder: str | PathLike[str],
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
        return _carry_out(StudyFolder(Path(folder), plan), bench, watcher)


def _carry_out(folder: StudyFolder, bench: Bench, watcher: Watcher | None) -> Study:
    plan = folder.plan
    summary = Output(folder.path / SUMMARY, CSV, default=True)
    folder.write_plan()
    if watcher:
        watcher.study_started(folder.seeds)
    logs = {seed: folder.log_of(seed) for seed in folder.seeds}
    runs = {}
    try:
        for run in play_seeds(bench, plan.where, plan.experiment, logs, watcher):
            runs[run.seed] = run
            # Each writing holds every row, so they thin out.
            if len(runs) % (1 + len(runs) // 50) == 0 or len(runs) == plan.runs:
                with summary.text() as file:
                    folder.write_runs(file, runs)
    except BaseException as error:
        if not isinstance(error, BadInput):
            advise_resume(error, folder.path)
        raise
    return Study(folder.path, list(runs.values()), plan.experiment, plan.runs)
