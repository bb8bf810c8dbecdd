"""Plays a run again: a row of a sweep on robots, or a log for people to watch."""

import operator
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Unpack, overload

from lexibot.benches import Bench
from lexibot.coordinator.playback import play_back
from lexibot.coordinator.run import Run, check_team, opened, run_on
from lexibot.coordinator.watcher import Watcher
from lexibot.errors import BadInput, LexibotError
from lexibot.measures.records import column_names, records_of
from lexibot.runlog.schema import measure_versions
from lexibot.runlog.study_folder import study_at
from lexibot.settings.keywords import WhereKeywords
from lexibot.settings.where import Where, split_options
from lexibot.sweeps.results import open_sweep
from lexibot.sweeps.store import folder_of, reading


@overload
def replay(
    store: str | PathLike[str],
    cell: int,
    seed: int,
    *,
    log: str | Path | None = None,
    bench: Bench | None = None,
    watcher: Watcher | None = None,
    **where: Unpack[WhereKeywords],
) -> Run: ...
@overload
def replay(
    store: str | PathLike[str],
    cell: int | None = None,
    seed: int | None = None,
    *,
    log: str | Path | None = None,
    bench: Bench | None = None,
    watcher: Watcher | None = None,
    **where: Unpack[WhereKeywords],
) -> Run | None: ...
def replay(
    store: str | PathLike[str],
    cell: int | None = None,
    seed: int | None = None,
    *,
    log: str | Path | None = None,
    bench: Bench | None = None,
    watcher: Watcher | None = None,
    **where: Unpack[WhereKeywords],
) -> Run | None:
    """Play a sweep's row on robots, chosen as in `run`. Fails unless they give the same row.

    Or show `watcher` a log again, or a study's run with this seed. If that run has not ended, the
    result is None.
    """
    path = Path(store)
    if cell is not None or folder_of(path):
        if cell is None or seed is None:
            raise BadInput("to replay a row of a sweep, give both its --cell and its --seed")
        return _replay_row(path, cell, seed, log, bench, watcher, where)
    if study := study_at(path):
        if seed is None or seed not in study.seeds:
            seeds = f"{study.seeds[0]} to {study.seeds[-1]}"
            raise BadInput(f"{path} is a study; choose one of its runs with a --seed from {seeds}")
        path, seed = study.log_of(seed), None
    if given := [
        name
        for name, v in {"seed": seed, "log": log, "bench": bench, **where}.items()
        if v is not None
    ]:
        raise BadInput(
            f"a log is only shown again, so it takes no --{given[0]}; its report has the command"
            " that plays it on robots"
        )
    return play_back(path, watcher or Watcher())


def _replay_row(
    store: Path,
    cell: int,
    seed: int,
    log: str | Path | None,
    bench: Bench | None,
    watcher: Watcher | None,
    where: Mapping[str, Any],
) -> Run:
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
