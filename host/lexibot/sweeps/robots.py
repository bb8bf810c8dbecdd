"""A sweep's runs on robots: those that are missing, or any one again."""

import operator
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lexibot.benches import Bench
from lexibot.coordinator.run import Run, check_team, opened, resume, run_on
from lexibot.coordinator.watcher import Watcher
from lexibot.errors import BadInput, LexibotError
from lexibot.measures.records import Records, column_names, records_of
from lexibot.runlog.writer import unused_path
from lexibot.settings.where import Where, split_options
from lexibot.sweeps.cells import Cell
from lexibot.sweeps.results import log_of, open_sweep
from lexibot.sweeps.store import reading


def play_on_robots(
    bench: Bench, where: Where, folder: Path, work: Iterable[tuple[Cell, range]]
) -> Iterator[tuple[str, Records]]:
    """Yield each run with its cell's key. One that was interrupted goes on from its log."""
    for cell, seeds in work:
        for seed in seeds:
            log = folder / log_of(cell, seed)
            if log.exists():
                run = resume(log, bench=bench, wait=where.wait)
            else:
                run = run_on(bench, cell.experiment.with_seed(seed), where, log)
            yield cell.key, records_of([run], cell.experiment.measures)


def replay(
    store: str | Path,
    cell: int,
    seed: int,
    *,
    log: str | Path | None = None,
    bench: Bench | None = None,
    watcher: Watcher | None = None,
    **where: Any,
) -> Run:
    """Play a sweep's row on robots, chosen as in `run`. Fails unless they give the same row."""
    fields, others = split_options(where)
    if others:
        raise BadInput(f"a replay keeps its settings, so {next(iter(others))} cannot be given")
    cell, seed = operator.index(cell), operator.index(seed)  # a sweep's arrays give numpy's
    sweep = open_sweep(store)
    plan = sweep.plan
    if not (0 <= cell < len(plan.cells) and seed in plan.seeds):
        raise BadInput(
            f"{sweep.folder} has cells 0 to {len(plan.cells) - 1}"
            f" and seeds {plan.seeds[0]} to {plan.seeds[-1]}, not cell {cell} with seed {seed}"
        )
    with reading(sweep.folder) as results:
        found = list(results.batches(plan.measures, plan.cells[cell].key, range(seed, seed + 1)))
    if not found:
        raise BadInput(f"cell {cell} has not been played with seed {seed}; finish the sweep first")
    experiment = plan.cells[cell].experiment.with_seed(seed)
    experiment.rule.load()  # refuses unknown code, or another version, before any robot is sought
    place = Where(**fields)
    with opened(place, bench) as bench:
        check_team(bench, experiment)
        run = run_on(bench, experiment, place, Path(log or unused_path(experiment)), watcher)
    stored, played = found[0][0], records_of([run], plan.measures)[0]
    if differing := [name for name in column_names(found[0]) if stored[name] != played[name]]:
        raise LexibotError(
            f"the robots differ from the sweep in {', '.join(differing)}: their digest is"
            f" {run.digest}, and the row's {stored['digest'].decode()}; see {run.log}"
        )
    return run
