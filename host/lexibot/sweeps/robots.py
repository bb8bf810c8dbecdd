"""A sweep's runs on robots: those that are missing, or any one again."""

import operator
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from lexibot.benches import Bench
from lexibot.coordinator.run import Run, check_team, opened, resume, run_on
from lexibot.coordinator.watcher import Watcher
from lexibot.errors import BadInput, LexibotError
from lexibot.measures.records import NEVER, Records, field_names, record_type
from lexibot.rules.sources import has_passed
from lexibot.runlog.writer import unused_path
from lexibot.settings.where import Where, split_options
from lexibot.sweeps.cells import Cell
from lexibot.sweeps.results import Sweep, log_of, open_sweep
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
            yield cell.key, _record(cell.experiment.settings.game, run)


def _record(game: str, run: Run) -> Records:
    values = run.summary()
    row = tuple(NEVER if values[name] is None else values[name] for name in field_names(game))
    return np.array([row], record_type(game))


def _check_trust(sweep: Sweep, cell: int) -> None:
    """Anyone may have written a store, and the rule in it."""
    rule = sweep.plan.cells[cell].experiment.rule
    if rule.source is not None and not has_passed(rule.source):
        source = f"lexibot.load(sys.argv[1]).plan.cells[{cell}].experiment.rule.source"
        script = f"import lexibot, sys; sys.stdout.write({source})"
        command = shlex.join(["python", "-c", script, str(sweep.folder)])
        raise BadInput(
            "this cell's rule is code that you have not checked on this machine, so it was not run;"
            f"\nget it with `{command} > rule.py`, read it, and if you trust"
            " it run `lexibot check-rule rule.py`"
        )
    rule.load()  # refuses another version before any robot is sought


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
        found = list(results.batches(plan.game, plan.cells[cell].key, range(seed, seed + 1)))
    if not found:
        raise BadInput(f"cell {cell} has not been played with seed {seed}; finish the sweep first")
    experiment = plan.cells[cell].experiment.with_seed(seed)
    _check_trust(sweep, cell)
    place = Where(**fields)
    with opened(place, bench) as bench:
        check_team(bench, experiment.settings)
        run = run_on(bench, experiment, place, Path(log or unused_path(experiment)), watcher)
    stored, played = found[0][0], _record(plan.game, run)[0]
    if differing := [name for name in field_names(plan.game) if stored[name] != played[name]]:
        raise LexibotError(
            f"the robots differ from the sweep in {', '.join(differing)}: their digest is"
            f" {run.digest}, and the row's {stored['digest'].decode()}; see {run.log}"
        )
    return run
