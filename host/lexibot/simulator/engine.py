"""Plays batches of runs in compiled code, on several cores."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexibot.games.experiment import Experiment
from lexibot.measures.outcome import digest_of
from lexibot.measures.records import Records, record_type
from lexibot.settings.cores import checked_jobs
from lexibot.simulator.failures import blaming_the_rule
from lexibot.simulator.jit.bridge import handle, unwrap
from lexibot.simulator.jit.compiler import compiled
from lexibot.simulator.jit.layout import Image
from lexibot.worlds import check_simulable

BATCH_SECONDS = 0.05
BATCH_ENTRIES = 1_000_000  # of final tables


def _play(
    image: Any, first_seed: int, score: Any, scores: Any, tables: Any, generators: Any, stop: Any
) -> None:
    """`score` is a view of the integers of the game's own."""
    game = unwrap(image)
    for run in range(len(scores)):
        game.start(first_seed + run)
        while not game.over():
            if stop[0]:
                return
            game.play_round()
        game.take_score()
        for i in range(len(score)):
            scores[run, i] = score[i]
        game.copy_tables(tables[run])
        game.copy_generators(generators[run])


class Engine:
    """One experiment, compiled. Any number of threads may play it at once."""

    def __init__(self, experiment: Experiment, stop: NDArray[np.uint8] | None = None) -> None:
        """Setting `stop[0]` ends the batches in play, whose records then mean nothing."""
        check_simulable(experiment.world)
        self.experiment = experiment
        self._game = experiment.build()
        self._entries = sum(rows * columns for rows, columns in experiment.shapes)
        self._local = threading.local()
        self._stop = np.zeros(1, np.uint8) if stop is None else stop
        self.dtype = record_type(experiment.measures)
        self.largest_batch = max(1, BATCH_ENTRIES // self._entries)
        self.play(range(0))  # compile now, before any clock or thread starts

    def play(self, seeds: range) -> Records:
        """A record for each of these consecutive seeds; `solved_at` is -1 where unsolved."""
        if not hasattr(self._local, "image"):
            self._local.image = Image(self._game)
        image = self._local.image
        place = image.layout.field("score")
        names = [field.name for field in place.item.fields]
        score = image.memory[place.offset :].view(np.int64)[: len(names)]
        scores = np.zeros((len(seeds), len(names)), np.int64)
        integers = dict(zip(names, scores.T, strict=True))
        tables = np.zeros((len(seeds), self._entries), "<i2")
        generators = np.zeros((len(seeds), 4 * len(self._game.streams)), "<i4")
        with blaming_the_rule(self.experiment, lambda: seeds[np.count_nonzero(integers["rounds"])]):
            function = compiled(_play, image.layout)
            game = handle(image.layout, image.memory)
            function(game, seeds.start, score, scores, tables, generators, self._stop)
        endings = np.hstack([tables.view(np.uint8), generators.view(np.uint8)])
        return self._records(seeds, integers, endings)

    def _records(self, seeds: range, integers: dict[str, Any], endings: NDArray[Any]) -> Records:
        records = np.empty(len(seeds), self.dtype)
        records["seed"] = np.arange(seeds.start, seeds.stop)
        records["solved"] = integers["solved"]
        with np.errstate(invalid="ignore"):  # a batch that was stopped has no chances
            for measure in self.experiment.measures:
                records[measure.name] = measure.value(integers.__getitem__)
        data, size = endings.tobytes(), endings.shape[1]
        records["digest"] = [digest_of(data[at : at + size]) for at in range(0, len(data), size)]
        return records

    def batches(self, seeds: range, jobs: int | None = None) -> Iterator[Records]:
        """The records in order, a batch at a time; they do not depend on `jobs`."""
        jobs = checked_jobs(jobs)
        size = 1
        pending: deque[Future[tuple[Records, float]]] = deque()
        with ThreadPoolExecutor(jobs) as pool:
            try:
                while seeds or pending:
                    while seeds and len(pending) < 3 * jobs:
                        # Batches shrink towards the end, so that the cores finish together.
                        count = min(size, 1 + len(seeds) // (2 * jobs))
                        pending.append(pool.submit(self._timed, seeds[:count]))
                        seeds = seeds[count:]
                    records, seconds = pending[0].result()
                    pending.popleft()
                    fitting = int(len(records) * BATCH_SECONDS / seconds)
                    size = max(1, min(self.largest_batch, fitting))
                    yield records
            finally:
                self._stop[0] = 1
                pool.shutdown(cancel_futures=True)
                self._stop[0] = 0

    def _timed(self, seeds: range) -> tuple[Records, float]:
        started = time.perf_counter()
        return self.play(seeds), time.perf_counter() - started
