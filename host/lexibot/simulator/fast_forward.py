"""Takes a game through a log's rounds in compiled code, as far as they agree with the log.

It only ever vouches for rounds. Whatever it doubts is left to `runlog.replay`, which goes on from
where the game then stands, and names the mismatch.
"""

import sqlite3
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any

import msgspec
import numpy as np
from numba.core.errors import NumbaError
from numpy.typing import NDArray

from lexibot.errors import BadInput
from lexibot.games.experiment import Experiment
from lexibot.games.oneway import ending_name
from lexibot.runlog.reader import RunLog
from lexibot.settings.declarations import declarations
from lexibot.simulator.failures import RAISED_BY_RULES
from lexibot.simulator.jit.bridge import handle, unwrap
from lexibot.simulator.jit.compiler import compiled
from lexibot.simulator.jit.layout import Image, layout_of
from lexibot.util.database import value_of
from lexibot.worlds import TableWorldSpec
from lexicore.endings import GOAL
from lexicore.games.lexicon import LexiconGame
from lexicore.games.oneway import OnewayGame

STRIDE = 50_000  # exchanges that are played, and then compared, at a time
STRIDE_ENTRIES = 2_000_000  # of the tables after each of a stride's rounds
LONGEST_ROUND = 10_000_000  # exchanges; the notes of a longer one would take too much memory


class _Noting:
    """Makes a game note each exchange's columns, from the third on, and each round's result."""

    notes: "array[int]"
    noted: int  # it counts on once the notes are full
    earlier: int  # the exchanges before this round
    successes: int
    ending: int

    def note(self, value: int) -> None:
        if self.noted < len(self.notes):
            self.notes[self.noted] = value
        self.noted += 1


class _NotingLexicon(_Noting, LexiconGame):
    VARYING = (*LexiconGame.VARYING, "notes")
    counted = LexiconGame.exchange  # compiled code knows no super()

    def exchange(self, meaning: int, signal: int, heard: int, guess: int) -> None:
        schedule, act = self.schedule, (self.exchanges - self.earlier) // self.examiner.meanings
        for value in (
            schedule.speakers[act],
            schedule.listeners[act],
            meaning,
            signal,
            heard,
            guess,
        ):
            self.note(value)
        self.successes += guess == meaning
        self.counted(meaning, signal, heard, guess)


class _NotingOneway(_Noting, OnewayGame):
    VARYING = (*OnewayGame.VARYING, "notes")
    counted, closed = OnewayGame.exchange, OnewayGame.close_round

    def exchange(self, state: int, signal: int, heard: int, action: int, reward: int) -> None:
        for value in (state, signal, heard, action, reward):
            self.note(value)
        self.counted(state, signal, heard, action, reward)

    def close_round(self, ending: int) -> None:
        self.ending, self.successes = ending, int(ending == GOAL)
        self.closed(ending)


def _play(image: Any, last: int, rounds: Any, tables: Any) -> None:
    """Play a stride of rounds, up to the last, and note their results and the tables after each."""
    game = unwrap(image)
    game.noted, row, enough = 0, 0, game.exchanges + STRIDE
    while row < len(rounds) and game.rounds < last and game.exchanges < enough and not game.over():
        game.earlier, game.successes = game.exchanges, 0
        game.play_round()
        rounds[row, 0] = game.exchanges - game.earlier
        rounds[row, 1] = game.successes
        rounds[row, 2] = game.right()
        rounds[row, 3] = game.chances()
        rounds[row, 4] = game.ending
        game.copy_tables(tables[row])
        row += 1


def fast_forward(log: RunLog, game: Any) -> None:
    """Advance a started game past the log's rounds that it plays alike, in every respect."""
    for image in _strides_that_agree(log, game):
        image.copy_back()


def _strides_that_agree(log: RunLog, game: Any) -> Iterator[Image]:
    """Yield the game's image after each stride. A failure is for the replay to meet and explain."""
    with suppress(BadInput, sqlite3.Error, NumbaError, *RAISED_BY_RULES):
        log.experiment.check_simulable()
        first = value_of(log.checked("exchanges"), "SELECT min(rowid) FROM exchanges")
        if first == 1 and _is_sound(log.experiment):
            with _noting(log, game):
                yield from _compared(log, game)


def _is_sound(experiment: Experiment) -> bool:
    """Check the places and sizes that compiled code takes on trust, since a log may be anyone's."""
    for name, field in declarations(type(experiment.settings)).items():
        if (value := getattr(experiment.settings, name)) != field.default:
            field.check(value)
    (rows, signals), world = experiment.shapes[0], experiment.world
    links = chain(experiment.links or (), *experiment.moments)
    if isinstance(world, TableWorldSpec) and not (
        len(world.moves) == len(world.rewards) == rows * world.actions
        and 0 <= min(world.starts) <= max(*world.starts, *world.moves) < rows
    ):
        return False
    return (
        experiment.links != []
        and set(chain.from_iterable(links)) <= set(range(experiment.robots))
        and len(experiment.confusions) in (0, signals * (1 + signals))
        and getattr(experiment.settings, "committed", 0) < experiment.robots
    )


@contextmanager
def _noting(log: RunLog, game: Any) -> Iterator[None]:
    plain = type(game)
    noting = {LexiconGame: _NotingLexicon, OnewayGame: _NotingOneway}[plain]
    longest = value_of(log.checked("rounds"), "SELECT max(exchanges) FROM rounds")
    room = (STRIDE + min(longest, LONGEST_ROUND)) * len(_played_columns(log)[2:])
    added = dict.fromkeys(("noted", "earlier", "successes", "ending"), 0)
    vars(game).update(added, notes=array("h", bytes(2 * room)))
    game.__class__ = noting
    try:
        yield
    finally:
        game.__class__ = plain
        del game.notes


def _compared(log: RunLog, game: Any) -> Iterator[Image]:
    image = Image(game, layout_of(game, any_size=True))
    play, argument = compiled(_play, image.layout), handle(image.layout, image.memory)
    entries = sum(rows * columns for rows, columns in log.experiment.shapes)
    tables = np.empty((min(STRIDE, max(1, STRIDE_ENTRIES // entries)), entries), np.int16)
    logged, last = log.rows("rounds"), log.rounds_played
    while True:
        rounds = np.full((len(tables), 5), -1, np.int64)
        play(argument, last, rounds, tables)
        rounds = rounds[rounds[:, 0] >= 0]
        if not (
            len(rounds)
            and _rounds_agree(game, rounds, logged)
            and _exchanges_agree(log, game, rounds[:, 0], image.array(game.notes))
            and _tables_agree(log, game.rounds, tables[: len(rounds)])
        ):
            return
        yield image


def _played_columns(log: RunLog) -> list[str]:
    """The SQL for each column of the exchanges but the last two, which are times."""
    return list(log.columns("exchanges").values())[:-2]


def _rounds_agree(game: Any, rounds: NDArray[np.int64], logged: Iterator[tuple[Any, ...]]) -> bool:
    named = ending_name if isinstance(game, OnewayGame) else lambda ending: ""
    played = [
        (number, exchanges, successes, right / chances, named(ending))
        for number, (exchanges, successes, right, chances, ending) in enumerate(
            rounds.tolist(), game.rounds
        )
    ]
    return played == [row[:-1] for row in islice(logged, len(played))]


def _exchanges_agree(log: RunLog, game: Any, lengths: NDArray[np.int64], notes: Any) -> bool:
    """Compare whole columns, which SQLite hands over as JSON three times as fast as in rows."""
    columns, ends = _played_columns(log), np.cumsum(lengths)
    query = f"SELECT {', '.join(f'json_group_array({c})' for c in columns)} FROM exchanges"
    query += " WHERE rowid > ? AND rowid <= ?"
    notes = notes.reshape(-1, len(columns) - 2)[: ends[-1]]
    per_act = game.examiner.meanings if isinstance(game, LexiconGame) else 1
    for start in range(0, len(notes), STRIDE):
        at = np.arange(start, min(start + STRIDE, len(notes)))
        within = ends.searchsorted(at, "right")
        acts = (at - (ends - lengths)[within]) // per_act
        played = [game.rounds + within, acts, *notes[at].T]
        first = game.exchanges + start
        held = log.checked("exchanges").execute(query, (first, first + len(at))).fetchone()
        for text, column in zip(held, played, strict=True):
            if text.encode() != msgspec.json.encode(column.tolist()):
                return False
    return bool(len(notes) == ends[-1])


def _tables_agree(log: RunLog, before: int, tables: NDArray[np.int16]) -> bool:
    query = "SELECT rounds, cells FROM history WHERE robot = ? AND rounds > ? AND rounds <= ?"
    after, start = before + 1 + np.arange(len(tables)), 0
    for place, earlier in enumerate(log.cells_after(before)):
        span = place, before, before + len(tables)
        changes = log.checked("history").execute(f"{query} ORDER BY rounds", span).fetchall()
        times, cells = zip((before, earlier.tobytes()), *changes, strict=True)
        held = np.frombuffer(b"".join(cells), np.int16).reshape(len(cells), -1)
        played = tables[:, start : (start := start + len(earlier))]
        if {*map(len, cells)} != {played[0].nbytes} or not np.array_equal(
            held[np.searchsorted(times, after, "right") - 1], played
        ):
            return False
    return start == len(tables[0])
