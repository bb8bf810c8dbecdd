"""Shares the missing runs among workers in short batches, however they fall into cells."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from lexibot.games.experiment import Experiment
from lexibot.games.registry import AnyExperiment
from lexibot.measures.records import Records
from lexibot.simulator.engine import Engine
from lexibot.sweeps.cells import Cell

LOCAL_SECONDS = 0.1  # a batch lasts up to twice this: all that a killed sweep plays again
ENGINES_KEPT = 16


class Workers(NamedTuple):
    threads: Callable[[], int]  # a cluster's may change
    submit: Callable[[Cell, range], Future[Records]]  # plays at least the first of the seeds


class Engines:
    """Keeps the engines of the cells now in play."""

    def __init__(self) -> None:
        self.stop = np.zeros(1, np.uint8)
        self._engine = lru_cache(ENGINES_KEPT)(
            lambda encoded: Engine(msgspec.json.decode(encoded, type=AnyExperiment), self.stop)
        )

    def play(self, experiment: Experiment, seeds: range, seconds: float) -> Records:
        """As many of the first seeds as take about so long."""
        engine = self._engine(msgspec.json.encode(experiment))
        deadline = time.perf_counter() + seconds
        parts = [engine.play(seeds[:1])]
        done = 1
        while done < len(seeds) and time.perf_counter() < deadline:
            parts.append(engine.play(seeds[done : done + min(done, engine.largest_batch)]))
            done += len(parts[-1])
        return np.concatenate(parts)


@contextmanager
def threads(jobs: int) -> Iterator[Workers]:
    engines, pool = Engines(), ThreadPoolExecutor(jobs)
    try:
        yield Workers(
            lambda: jobs,
            lambda cell, seeds: pool.submit(engines.play, cell.experiment, seeds, LOCAL_SECONDS),
        )
    finally:
        engines.stop[0] = 1
        pool.shutdown(cancel_futures=True)


def play_all(workers: Workers, work: Iterable[tuple[Cell, range]]) -> Iterator[tuple[str, Records]]:
    """Yield each batch with its cell's key as it finishes.

    No run's cost is known beforehand, so a worker is offered a large share of what is left,
    and hands back the seeds that it did not reach in its time.
    """
    queue = deque(work)
    queued = sum(len(seeds) for _, seeds in queue)
    pending: dict[Future[Records], tuple[Cell, range]] = {}
    while queue or pending:
        window = 2 * max(1, workers.threads())
        while queue and len(pending) < window:
            cell, seeds = queue.popleft()
            share = seeds[: 1 + queued // window]
            if len(share) < len(seeds):
                queue.appendleft((cell, seeds[len(share) :]))
            queued -= len(share)
            pending[workers.submit(cell, share)] = cell, share
        finished, _ = wait(pending, return_when=FIRST_COMPLETED)
        for future in finished:
            cell, share = pending.pop(future)
            records = future.result()
            if unplayed := share[len(records) :]:
                queue.appendleft((cell, unplayed))
                queued += len(unplayed)
            yield cell.key, records
