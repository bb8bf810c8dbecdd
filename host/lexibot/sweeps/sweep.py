"""Plays what a store lacks of a grid, and writes its tables and report."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from lexibot.benches import Bench
from lexibot.coordinator.run import check_team, opened
from lexibot.errors import BadInput
from lexibot.inputs.grid import Grid
from lexibot.inputs.toml_file import DEFAULT_RUNS, checked_runs, read_experiment
from lexibot.measures.records import Records
from lexibot.settings.cores import checked_jobs
from lexibot.settings.where import Where, split_options
from lexibot.simulator.batches import play_all, threads
from lexibot.sweeps import study
from lexibot.sweeps.cells import SIMULATOR, Cell, Plan, prepare_cells
from lexibot.sweeps.cluster import cluster
from lexibot.sweeps.report import report_sweep
from lexibot.sweeps.results import Sweep
from lexibot.sweeps.robots import play_on_robots
from lexibot.sweeps.store import Store, default_folder, writing
from lexibot.util.extras import require
from lexibot.util.outputs import (
    CSV,
    PARQUET,
    Output,
)

MAX_RUNS = 100_000_000  # in all cells together


def sweep(
    file: str | Path,
    runs: int | None = None,
    *,
    store: str | Path | None = None,
    out: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    bench: Bench | None = None,
    progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> Sweep:
    """Play `runs` runs of each cell of an experiment file, but for those already in the store.

    `options` are settings, which override the file and may be lists, and the fields of `Where`,
    which put the sweep on robots. With settings, `file` may be just a game's name.
    The folder `store`, by default FILE.sweep, also gets the tables and report.html;
    `out` names a CSV or Parquet file for a copy of the table of runs.
    `progress` is called with the runs finished, and the runs in all.
    """
    fields, settings = split_options(options)
    where = Where(**fields) if fields or bench else None
    if where and not (where.on or where.port or where.robot or bench):
        raise BadInput(f"{next(iter(fields))} is for a sweep on robots; choose them with --on")
    if sum(choice is not None for choice in (where, jobs, scheduler)) > 1:
        raise BadInput("a sweep is played on robots, or with --jobs, or on a --scheduler; give one")
    jobs = checked_jobs(jobs)
    grid, runs_in_file, text = read_experiment(file)
    grid = grid.overridden(settings)
    runs = checked_runs(runs, runs_in_file or (1 if where else DEFAULT_RUNS))
    folder = Path(store or default_folder(file))
    if out:
        _check_out(Path(out))

    with ExitStack() as stack:
        if where:
            bench = stack.enter_context(opened(where, bench))
            plan = _plan_for_robots(Path(file).name, text, grid, runs, where, bench)
        else:
            plan = _plan(Path(file).name, text, grid, runs, SIMULATOR)
        results = stack.enter_context(writing(folder, plan))
        work = _missing(results, plan)
        if where and bench:
            batches = play_on_robots(bench, where, folder, work)
        else:
            workers = threads(jobs) if scheduler is None else cluster(scheduler)
            batches = play_all(stack.enter_context(workers), work)
        played = sum(len(seeds) for _, seeds in work)
        total = runs * len({cell.key for cell in plan.cells})
        _keep(batches, results, total - played, total, progress or (lambda done, total: None))
        finished = Sweep(folder, plan, played)
        _write_out(finished, out)
    return finished


def _check_out(out: Path) -> None:
    if out.suffix == ".parquet":
        require("pyarrow", "pandas")
    elif out.suffix != ".csv":
        raise BadInput(f"--out names a .csv or .parquet file; for a folder, use --store {out}")
    Output(out, PARQUET if out.suffix == ".parquet" else CSV)


def _plan(name: str, text: str, grid: Grid, runs: int, on: str, present: int = 0) -> Plan:
    most = MAX_RUNS if on == SIMULATOR else study.MAX_RUNS
    if grid.size() * runs > most:
        raise BadInput(
            f"{grid.size():,} cells of {runs:,} runs are more than the {most:,} that a sweep"
            f" on {'the ' * (on == SIMULATOR)}{on} takes; lower --runs"
        )
    cells = list(prepare_cells(grid, on, present))
    cells[0].experiment.seeds(runs)
    return Plan(name, text, on, runs, grid.axes, cells)


def _plan_for_robots(
    name: str, text: str, grid: Grid, runs: int, where: Where, bench: Bench
) -> Plan:
    """As in `run`, the robots that are there set the team's size, unless it is given."""
    on = where.on or ("boards" if where.port or where.robot else "robots")
    plan = _plan(name, text, grid, runs, on, len(bench.present() or ()))
    for cell in plan.cells:
        check_team(bench, cell.experiment)
    return plan


def _missing(store: Store, plan: Plan) -> list[tuple[Cell, range]]:
    """Cells that differ only in names share a key, and are played once."""
    distinct = {cell.key: cell for cell in plan.cells}.values()
    return [(cell, seeds) for cell in distinct for seeds in store.missing(cell.key, plan.seeds)]


def _keep(
    batches: Iterator[tuple[str, Records]],
    store: Store,
    done: int,
    total: int,
    progress: Callable[[int, int], None],
) -> None:
    progress(done, total)
    try:
        for key, records in batches:
            store.add(key, records)
            done += len(records)
            progress(done, total)
    except BaseException as error:
        error.__notes__ = [f"{done:,} of {total:,} runs are stored; sweep again to go on"]
        raise


def _write_out(finished: Sweep, out: str | Path | None) -> None:
    folder = finished.folder
    finished.write_cells(folder / "cells.csv")
    finished.write_csv(folder / "runs.csv")
    if find_spec("pyarrow"):
        finished.write_parquet(folder / "runs.parquet")
    else:
        (folder / "runs.parquet").unlink(missing_ok=True)  # it would show an earlier grid
    if out:
        (finished.write_csv if Path(out).suffix == ".csv" else finished.write_parquet)(out)
    report_sweep(finished)
