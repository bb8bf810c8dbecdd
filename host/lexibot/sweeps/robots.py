"""Many runs on robots, each with its log: for a study or for a sweep."""

import secrets
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path

from lexibot.benches import Bench
from lexibot.coordinator.run import Run, resume, run_on
from lexibot.coordinator.watcher import Watcher
from lexibot.errors import Notice
from lexibot.games.experiment import Experiment
from lexibot.measures.outcome import Outcome
from lexibot.runlog.reader import RunLog
from lexibot.runlog.replay import replayed_outcome
from lexibot.runlog.schema import TABLES, measure_versions
from lexibot.settings.where import Where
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
