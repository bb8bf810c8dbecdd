"""Plays what a store lacks of a grid, and writes its tables and report."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from typing import Unpack

from lexibot.benches import Bench
from lexibot.coordinator.run import check_team, opened
from lexibot.errors import BadInput
from lexibot.inputs.grid import OWN, Grid
from lexibot.inputs.toml_file import DEFAULT_RUNS, checked_runs, read_experiment
from lexibot.measures.records import records_of
from lexibot.rules.parameters import rule_settings
from lexibot.settings.cores import checked_jobs
from lexibot.settings.keywords import SweepKeywords
from lexibot.settings.where import Where, split_options
from lexibot.simulator.batches import Task, play_all, threads
from lexibot.simulator.engine import Played
from lexibot.sweeps import robots
from lexibot.sweeps.cells import SIMULATOR, Cell, SweepPlan, definitions, prepare_cells
from lexibot.sweeps.cluster import cluster
from lexibot.sweeps.report import report_sweep
from lexibot.sweeps.results import Sweep, log_of
from lexibot.sweeps.store import FILE, Gap, StoreWriter, default_folder
from lexibot.util import shell
from lexibot.util.extras import require
from lexibot.util.files import noting_inputs
from lexibot.util.once import sharing_reads
from lexibot.util.outputs import CSV, HTML, PARQUET, Output

MAX_RUNS = 100_000_000  # in all cells together

_OUTPUTS = {"cells.csv": CSV, "runs.csv": CSV, "runs.parquet": PARQUET, "report.html": HTML}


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
    **options: Unpack[SweepKeywords],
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
    on = SIMULATOR
    if where:
        on = where.on or ("boards" if where.port or where.robot else "robots")
    folder = Path(store or default_folder(file))

    with noting_inputs() as inputs, ExitStack() as stack:
        with sharing_reads():
            grid, runs_in_file, text = read_experiment(file)
            grid = grid.overridden(settings)
            runs = checked_runs(runs, runs_in_file or (1 if where else DEFAULT_RUNS))
            _check_size(grid, runs, on)
            if where:
                bench = stack.enter_context(opened(where, bench))
            cells = _cells(grid, on, bench)
        first = cells[0].experiment
        first.seeds(runs)
        plan = SweepPlan(Path(file).name, text, on, runs, grid.axes, cells, definitions(first))
        _check_outputs(folder, Path(out) if out else None)

        results = stack.enter_context(closing(StoreWriter(folder, plan)))
        work = results.missing
        if where and bench:
            batches = _play_on_robots(bench, where, folder, work)
        else:
            workers = threads(jobs) if scheduler is None else cluster(scheduler)
            tasks = [(Task(g.cell.key, g.cell.experiment, g.curve), g.seeds) for g in work]
            batches = play_all(stack.enter_context(workers), tasks)
        played = sum(len(gap.seeds) for gap in work if gap.records)
        total = runs * len({cell.key for cell in cells})
        _keep(batches, results, total - played, total, progress or (lambda done, total: None))
        finished = Sweep(folder, plan, played, frozenset(inputs))
        _write_out(finished, out)
    return finished


def _check_size(grid: Grid, runs: int, on: str) -> None:
    """Refuse too many runs. Rules are read to count the cells only if the other axes allow it."""
    most = MAX_RUNS if on == SIMULATOR else robots.MAX_RUNS
    of_rules = [n for n in grid.choices if n in rule_settings(grid.game) or n.startswith(OWN)]
    least = Grid(grid.game, {n: v for n, v in grid.choices.items() if n not in of_rules})
    for counted in (least, grid) if "rule" in grid.axes else (grid,):
        if (cells := counted.size()) * runs > most:
            raise BadInput(
                f"{cells:,} cells of {runs:,} runs are more than the {most:,} that a sweep"
                f" on {'the ' * (on == SIMULATOR)}{on} takes; lower --runs"
            )
        next(counted.cells())  # which refuses too many cells


def _cells(grid: Grid, on: str, bench: Bench | None) -> list[Cell]:
    """Prepare the cells. As in `run`, the robots that are there set the size of a team."""
    cells = prepare_cells(grid, on, len(bench.present() or ()) if bench else 0)
    if bench:
        for cell in cells:
            check_team(bench, cell.experiment)
    return cells


def _check_outputs(folder: Path, out: Path | None) -> None:
    """Refuse, before the work, any file that could not be written after it."""
    ours = (".", FILE, "logs", *_OUTPUTS)  # a sweep that is killed as it begins leaves a draft
    others = (path for path in folder.glob("*") if not path.name.startswith(ours))
    if folder.is_file() or (not (folder / FILE).exists() and any(others)):
        raise BadInput(f"{folder} exists and holds no sweep; name another folder with --store")
    if out:
        target, store = out.resolve(), folder.resolve()
        if not out.suffix and (out.is_dir() or not out.exists()):
            option = shell.command("--store", out)
            raise BadInput(f"--out names a .csv or .parquet file; for a folder, use {option}")
        if store.is_relative_to(target) or target == store / "cells.csv":
            raise BadInput(f"the store {folder} needs the name {out}; name another file with --out")
        if _is_parquet(out):
            require("pyarrow", "pandas")
        Output(out, PARQUET if _is_parquet(out) else CSV)
    for name, format in _OUTPUTS.items():
        Output(folder / name, format, default=True)


def _is_parquet(path: str | Path) -> bool:
    return Path(path).suffix.lower() in PARQUET.suffixes


def _play_on_robots(
    bench: Bench, where: Where, folder: Path, work: list[Gap]
) -> Iterator[tuple[str, Played]]:
    for cell, seeds, *_ in work:
        logs = {seed: folder / log_of(cell, seed) for seed in seeds}
        for run in robots.play_seeds(bench, where, cell.experiment, logs):
            yield cell.key, Played(records_of([run], cell.experiment.measures))


def _keep(
    batches: Iterator[tuple[str, Played]],
    store: StoreWriter,
    done: int,
    total: int,
    progress: Callable[[int, int], None],
) -> None:
    progress(done, total)
    try:
        for key, played in batches:
            done += store.add(key, *played)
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
        (finished.write_parquet if _is_parquet(out) else finished.write_csv)(out)
    report_sweep(finished)
