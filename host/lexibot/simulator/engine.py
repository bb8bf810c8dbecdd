"""Plays runs of one experiment in compiled code."""

import threading
import time
from concurrent.futures import CancelledError
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexibot.games.experiment import Experiment
from lexibot.measures.curve_sums import CurveSums, added, followed, marks_until
from lexibot.measures.outcome import digest_of
from lexibot.measures.records import Records, record_type
from lexibot.simulator.failures import blaming_the_rule
from lexibot.simulator.jit.bridge import audit, handle, renew, unwrap
from lexibot.simulator.jit.compiler import compiled
from lexibot.simulator.jit.layout import Image, Layout
from lexibot.simulator.jit.tiers import Tiers

STEP_SECONDS = 0.05  # of one call of compiled code
STEP_ENTRIES = 1_000_000  # of the tables and scores that such a call returns


class Played(NamedTuple):
    """The results of consecutive seeds."""

    records: Records
    sums: CurveSums | None = None  # their share of a learning curve, if one was asked for


class _Notes(NamedTuple):
    """What compiled code writes down of some runs."""

    scores: NDArray[np.int64]  # a row each time that a run reaches a mark, or ends
    history: NDArray[np.int16]  # the tables at each of those rows; empty if they are not wanted
    ends: NDArray[np.int64]  # for each run, the rows written by its end
    tables: NDArray[np.int16]  # and how it ended
    generators: NDArray[np.int32]


def _play(image: Any, first_seed: int, marks: Any, score: Any, notes: Any, stop: Any) -> None:
    """Play runs, and take notes after each number of rounds in `marks`, the last being the cap.

    `score` is a view of the integers of the game's own score.
    """
    game = unwrap(image)
    row = 0
    for run in range(len(notes.ends)):
        renew(image)
        game.start(first_seed + run)
        for mark in range(len(marks)):
            while game.rounds < marks[mark] and not game.over():
                if stop[0]:
                    return
                game.play_round()
                audit(game)
            game.take_score()
            if len(marks) > 1:
                game.take_progress()
            for i in range(len(score)):
                notes.scores[row, i] = score[i]
            if len(notes.history):
                game.copy_tables(notes.history[row])
            row += 1
            if game.over():
                break
        game.copy_tables(notes.tables[run])
        game.copy_generators(notes.generators[run])
        notes.ends[run] = row


class _GameImage(Image):
    """A copy of a game, with the code that plays it and a view of its score."""

    def __init__(self, game: object, layout: Layout) -> None:
        super().__init__(game, layout)
        self.play = compiled(_play, self.layout)
        self.handle = handle(self.layout, self.memory)
        place: Any = self.layout.field("score")
        self.score_names = place.item.words()
        self.score = self.memory[place.offset :].view(np.int64)[: len(self.score_names)]


def is_compiled(experiment: Experiment) -> bool:
    """Tell whether an engine for this experiment would start without compiling."""
    return compiled(_play, Tiers(_play, experiment.build()).layout).is_kept()


class Engine:
    """One experiment, compiled. Any number of threads may play it at once."""

    def __init__(
        self, experiment: Experiment, stop: NDArray[np.uint8] | None = None, *, curve: bool = False
    ) -> None:
        """Compile the game. With `curve`, its runs are also summed for a learning curve.

        Setting `stop[0]` ends play after the round, with `CancelledError`.
        """
        experiment.check_simulable()
        self.experiment = experiment
        self._game = experiment.build()
        self.tiers = Tiers(_play, self._game)
        self._specialising = threading.Lock()
        self._entries = sum(rows * columns for rows, columns in experiment.shapes)
        self._stop = np.zeros(1, np.uint8) if stop is None else stop
        self._curve = curve
        cap = self._game.max_rounds
        self._marks = np.array(marks_until(cap) if curve else [cap])
        self.dtype = record_type(experiment.measures)
        self._step = 1  # runs for the next call
        self._idle = [self._compiled_image(self.tiers.layout)]  # before any clock or thread starts
        self._score_names = self._idle[0].score_names

    def specialise(self) -> None:
        """Compile the game for the size of its tables, while other threads play on."""
        if self._specialising.acquire(blocking=False):  # once is enough, so it is never released
            image = self._compiled_image(self.tiers.sized)
            self.tiers.layout, self._idle = image.layout, [image]

    def play(self, seeds: range) -> Played:
        """Play consecutive seeds, each of which gets a record. An unsolved `solved_at` is -1."""
        notes = self._notes(seeds, self._marks)
        integers, sums = self._integers(notes.scores[: notes.ends[-1]]), None
        if self._curve:
            sums = CurveSums.of(followed(self.experiment.measures, integers), integers, notes.ends)
            integers = self._integers(notes.scores[notes.ends - 1])
        endings = np.hstack([notes.tables.view(np.uint8), notes.generators.view(np.uint8)])
        return Played(self._records(seeds, integers, endings), sums)

    def play_for(self, seconds: float, seeds: range) -> Played:
        """Play the first seeds for about this long, and at least one."""
        parts: list[Played] = []
        most = STEP_ENTRIES // (self._entries + len(self._marks) * len(self._score_names))
        now = began = time.perf_counter()
        while not parts or (seeds and now < began + seconds):
            parts.append(self.play(seeds[: self._step]))
            played, before, now = len(parts[-1].records), now, time.perf_counter()
            seeds = seeds[played:]
            # Runs differ in length, so a few quick ones are only trusted so far.
            fitting = int(played * STEP_SECONDS / (now - before))
            self._step = max(1, min(fitting, 8 * self._step, most))
        records, sums = zip(*parts, strict=True)
        if self.tiers.repays(now - began):
            self.specialise()
        return Played(np.concatenate(records), added(sums))

    def history(self, seed: int) -> NDArray[np.int16]:
        """Play one run, and return the robots' tables, end to end, after each round."""
        rounds = np.arange(1, self._game.max_rounds + 1)
        notes = self._notes(range(seed, seed + 1), rounds, history=True)
        return notes.history[: notes.ends[0]]

    def _compiled_image(self, layout: Layout) -> _GameImage:
        image = _GameImage(self._game, layout)
        self._fill(image, range(0), self._marks)
        return image

    def _integers(self, scores: NDArray[np.int64]) -> dict[str, NDArray[np.int64]]:
        """Name the columns of some copies of the score."""
        return dict(zip(self._score_names, scores.T, strict=True))

    def _notes(self, seeds: range, marks: NDArray[np.int64], *, history: bool = False) -> _Notes:
        """Play on an image that no other thread is using."""
        idle = self._idle
        try:
            image = idle.pop()
        except IndexError:
            image = _GameImage(self._game, self.tiers.layout)
        notes = self._fill(image, seeds, marks, history=history)
        idle.append(image)
        return notes

    def _fill(
        self, image: _GameImage, seeds: range, marks: NDArray[np.int64], *, history: bool = False
    ) -> _Notes:
        rows = len(seeds) * len(marks)
        notes = _Notes(
            np.empty((rows, len(image.score)), np.int64),
            np.empty((rows * history, self._entries), np.int16),
            np.zeros(len(seeds), np.int64),
            np.zeros((len(seeds), self._entries), "<i2"),
            np.zeros((len(seeds), 4 * len(self._game.streams)), "<i4"),
        )
        with blaming_the_rule(self.experiment, lambda: seeds[np.count_nonzero(notes.ends)]):
            image.play(image.handle, seeds.start, marks, image.score, notes, self._stop)
        if self._stop[0]:
            raise CancelledError
        return notes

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
