"""Plays runs of one experiment in compiled code."""

import threading
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexibot.games.experiment import Experiment
from lexibot.measures.outcome import digest_of
from lexibot.measures.records import Records, record_type
from lexibot.simulator.failures import blaming_the_rule
from lexibot.simulator.jit.bridge import audit, handle, renew, unwrap
from lexibot.simulator.jit.compiler import compiled
from lexibot.simulator.jit.layout import Image

STEP_SECONDS = 0.05  # of one call of compiled code
STEP_ENTRIES = 1_000_000  # of the final tables that such a call returns


def _play(
    image: Any, first_seed: int, score: Any, scores: Any, tables: Any, generators: Any, stop: Any
) -> None:
    """Play one run for each row of `scores`, and copy out how it ended.

    `score` is a view of the integers of the game's own score.
    """
    game = unwrap(image)
    for run in range(len(scores)):
        renew(image)
        game.start(first_seed + run)
        while not game.over():
            if stop[0]:
                return
            game.play_round()
            audit(game)
        game.take_score()
        for i in range(len(score)):
            scores[run, i] = score[i]
        game.copy_tables(tables[run])
        game.copy_generators(generators[run])


class _GameImage(Image):
    """One thread's copy of a game, with the code that plays it and a view of its score."""

    def __init__(self, game: object) -> None:
        super().__init__(game)
        self.play = compiled(_play, self.layout)
        self.handle = handle(self.layout, self.memory)
        place: Any = self.layout.field("score")
        self.score_names = place.item.words()
        self.score = self.memory[place.offset :].view(np.int64)[: len(self.score_names)]


class Engine:
    """One experiment, compiled. Any number of threads may play it at once."""

    def __init__(self, experiment: Experiment, stop: NDArray[np.uint8] | None = None) -> None:
        """Compile the game.

        Setting `stop[0]` ends play after the round, and the records then mean nothing.
        """
        experiment.check_simulable()
        self.experiment = experiment
        self._game = experiment.build()
        self._entries = sum(rows * columns for rows, columns in experiment.shapes)
        self._local = threading.local()
        self._stop = np.zeros(1, np.uint8) if stop is None else stop
        self.dtype = record_type(experiment.measures)
        self._step = 1  # runs for the next call
        self.play(range(0))  # compile now, before any clock or thread starts

    def play(self, seeds: range) -> Records:
        """Play consecutive seeds, and return a record for each. An unsolved `solved_at` is -1."""
        if not hasattr(self._local, "image"):
            self._local.image = _GameImage(self._game)
        image = self._local.image
        scores = np.zeros((len(seeds), len(image.score)), np.int64)
        integers = dict(zip(image.score_names, scores.T, strict=True))
        tables = np.zeros((len(seeds), self._entries), "<i2")
        generators = np.zeros((len(seeds), 4 * len(self._game.streams)), "<i4")
        with blaming_the_rule(self.experiment, lambda: seeds[np.count_nonzero(integers["rounds"])]):
            image.play(
                image.handle, seeds.start, image.score, scores, tables, generators, self._stop
            )
        endings = np.hstack([tables.view(np.uint8), generators.view(np.uint8)])
        return self._records(seeds, integers, endings)

    def play_for(self, seconds: float, seeds: range) -> Records:
        """Play the first seeds for about this long, and return at least one record."""
        parts: list[Records] = []
        now = time.perf_counter()
        deadline = now + seconds
        while not parts or (seeds and now < deadline and not self._stop[0]):
            parts.append(self.play(seeds[: self._step]))
            played, before, now = len(parts[-1]), now, time.perf_counter()
            seeds = seeds[played:]
            # Runs differ in length, so a few quick ones are only trusted so far.
            fitting = int(played * STEP_SECONDS / (now - before))
            self._step = max(1, min(fitting, 8 * self._step, STEP_ENTRIES // self._entries))
        return np.concatenate(parts) if len(parts) > 1 else parts[0]

    def _records(self, seeds: range, integers: dict[str, Any], endings: NDArray[Any]) -> Records:
        records = np.empty(len(seeds), self.dtype)
        records["seed"] = np.arange(seeds.start, seeds.stop)
        records["solved"] = integers["solved"]
        with np.errstate(invalid="ignore"):  # a batch that was stopped has no chances
            for measure in self.experiment.measures:
                records[measure.name] = measure.value(integers.__getitem__)
        each_run = endings.view(f"V{endings.shape[1]}").ravel().tolist()
        records["digest"] = list(map(digest_of, each_run))
        return records
