"""Shares runs among workers in short batches, however they fall into cells."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from heapq import heappop, heappush
from typing import NamedTuple, Protocol

import msgspec
import numpy as np

from lexibot.errors import LexibotError
from lexibot.games.registry import AnyExperiment
from lexibot.simulator.background import Pool, first_finished
from lexibot.simulator.compilers import compile_together, specialise_when_idle
from lexibot.simulator.engine import Engine, Played

LOCAL_SECONDS = 0.1  # about how long a batch lasts: all that a killed sweep plays again
ENGINES_KEPT = 16


class Task(msgspec.Struct, frozen=True):
    """An experiment to play, with a key that tells it from the others: a sweep's cell, say."""

    key: str
    experiment: "AnyExperiment"
    curve: bool = False  # whether to sum its runs for a learning curve


class Workers(Protocol):
    """Whatever plays batches of runs: this machine's threads, or a cluster."""

    def count(self) -> int:
        """How many batches they can play at once, which on a cluster may change."""

    def expect(self, tasks: Iterable[Task]) -> None:
        """Get ready for these tasks."""

    def submit(self, task: Task, seeds: range) -> Future[Played]:
        """Start a batch, which plays at least the first of the seeds."""


class Threads:
    """Workers on this machine's cores."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._pool = Pool(jobs, "lexibot-simulator")
        self._stop = np.zeros(1, np.uint8)
        self._engines: dict[tuple[str, bool], Engine] = {}

    def count(self) -> int:
        return self._jobs

    def expect(self, tasks: Iterable[Task]) -> None:
        compile_together((task.experiment for task in tasks), self._jobs)

    def submit(self, task: Task, seeds: range) -> Future[Played]:
        engine = self.engine(task)
        specialise_when_idle(engine)
        return self._pool.submit(lambda: engine.play_for(LOCAL_SECONDS, seeds))

    def engine(self, task: Task) -> Engine:
        """Return the task's compiled engine. Those of the last few tasks are kept."""
        name = task.key, task.curve
        kept = self._engines.pop(name, None)
        self._engines[name] = engine = kept or Engine(task.experiment, self._stop, curve=task.curve)
        if len(self._engines) > ENGINES_KEPT:
            del self._engines[next(iter(self._engines))]
        return engine

    def close(self) -> None:
        """Return at once; each thread ends with the round that it is playing."""
        self._stop[0] = 1
        self._pool.close()


def threads(jobs: int) -> closing[Threads]:
    """Return workers on this machine's cores, for use in a `with` statement."""
    return closing(Threads(jobs))


class _Share(NamedTuple):
    """Some seeds of one task. Shares sort in the order in which one worker would play them."""

    task: int
    start: int
    stop: int


def play_all(workers: Workers, work: Iterable[tuple[Task, range]]) -> Iterator[tuple[str, Played]]:
    """Yield each batch with its task's key as it finishes.

    No run's cost is known beforehand, so a worker is offered a large share of what is left,
    and hands back the seeds that it did not reach in its time. If runs fail, the error is that of
    the first, however many workers there are.
    """
    work = list(work)
    workers.expect(task for task, _ in work)
    queue = [_Share(task, seeds.start, seeds.stop) for task, (_, seeds) in enumerate(work)]
    queued = sum(len(seeds) for _, seeds in work)
    pending: dict[Future[Played], _Share] = {}
    failures: dict[_Share, LexibotError] = {}

    def matters(share: _Share) -> bool:
        return all(share < failed for failed in failures)

    while any(map(matters, [*queue[:1], *pending.values()])):
        window = 2 * max(1, workers.count())
        while queue and matters(queue[0]) and len(pending) < window:
            task, start, stop = heappop(queue)
            cut = min(stop, start + 1 + queued // window)
            if cut < stop:
                heappush(queue, _Share(task, cut, stop))
            queued -= cut - start
            pending[workers.submit(work[task][0], range(start, cut))] = _Share(task, start, cut)
        future = first_finished(pending)
        task, start, stop = share = pending.pop(future)
        try:
            played = future.result()
        except LexibotError as error:
            failures[share] = error
            continue
        if (cut := start + len(played.records)) < stop:
            heappush(queue, _Share(task, cut, stop))
            queued += stop - cut
        yield work[task][0].key, played
    if failures:
        raise failures[min(failures)]
