"""Many runs on robots, each with its log: for a study, for a sweep, or one of a sweep's again."""

import operator
import secrets
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Unpack

from lexibot.benches import Bench
from lexibot.coordinator.run import Run, check_team, opened, resume, run_on
from lexibot.coordinator.watcher import Watcher
from lexibot.errors import BadInput, LexibotError, Notice
from lexibot.games.experiment import Experiment
from lexibot.measures.outcome import Outcome
from lexibot.measures.records import column_names, records_of
from lexibot.runlog.reader import RunLog
from lexibot.runlog.replay import replayed_outcome
from lexibot.runlog.schema import TABLES, measure_versions
from lexibot.settings.keywords import WhereKeywords
from lexibot.settings.where import Where, split_options
from lexibot.sweeps.results import open_sweep
from lexibot.sweeps.store import reading
from lexibot.util.database import Damaged, Incomplete

MAX_RUNS = 10_000


def play_seeds(
    bench: Bench,
    where: Where,
    experiment: Experiment,
    logs: Mapping[int, Path],
    watcher: Watcher | None = None,
) -> Iterator[Run]:
    """Yield the run of each seed, given its log's path. Only what the log lacks is played."""
    for seed, log in logs.items():
        outcome = _logged_outcome(log) if log.exists() else None
        if outcome:
            yield Run(**vars(outcome), log=log)
        elif log.exists():
            yield resume(log, bench=bench, watcher=watcher, world=experiment.world, wait=where.wait)
        else:
            yield run_on(bench, experiment.with_seed(seed), where, log, watcher)


def _logged_outcome(path: Path) -> Outcome | None:
    """A finished log's result, by today's measures. A damaged log is set aside."""
    try:
        with RunLog(path) as log:
            log.checked(*TABLES)
            if log.outcome is None:
                return None
            lacking = measure_versions(log.experiment).keys() - log.outcome.summary()
            return replayed_outcome(log) if lacking or log.redefined else log.outcome
    except Incomplete:
        raise
    except Damaged:
        aside = path.rename(f"{path}.damaged-{secrets.token_hex(3)}")
        remark = f"{path} is damaged, so its run is played again; the file is now {aside.name}"
        warnings.warn(remark, Notice, stacklevel=1)
        return None


def replay(
    store: str | Path,
    cell: int,
    seed: int,
    *,
    log: str | Path | None = None,
    bench: Bench | None = None,
    watcher: Watcher | None = None,
    **where: Unpack[WhereKeywords],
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
        found = list(results.batches(plan, plan.cells[cell].key, range(seed, seed + 1)))
    if not found:
        raise BadInput(f"cell {cell} has not been played with seed {seed}; finish the sweep first")
    experiment = plan.cells[cell].experiment.with_seed(seed)
    experiment.load_rules()  # refuses unknown code, or another version, before any robot is sought
    if any(experiment.needed_hooks(0)):
        raise BadInput("what robots really heard or sensed does not repeat; verify the row's log")
    place = Where(**fields)
    with opened(place, bench) as bench:
        check_team(bench, experiment)
        run = run_on(bench, experiment, place, log, watcher)
    stored, played = found[0][0], records_of([run], plan.measures)[0]
    then = {name: plan.definitions.get(name, [1])[0] for name in column_names(found[0])}
    same = ["digest", *(n for n, now in measure_versions(experiment).items() if then.get(n) == now)]
    if differing := [name for name in same if stored[name] != played[name]]:
        raise LexibotError(
            f"the robots differ from the sweep in {', '.join(differing)}: their digest is"
            f" {run.digest}, and the row's {stored['digest'].decode()}; see {run.log}"
        )
    return run
