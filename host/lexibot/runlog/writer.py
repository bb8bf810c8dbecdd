"""Writes a run log, in transactions of whole rounds."""

import platform
import sqlite3
import time
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import lexibot
from lexibot.errors import Notice
from lexibot.games.experiment import Experiment
from lexibot.games.rounds import Exchange, Round
from lexibot.measures.outcome import Outcome
from lexibot.runlog.checkpoint import Checkpoint, Taken, save_checkpoint
from lexibot.runlog.checksums import Checksums, renew_checksums
from lexibot.runlog.names import reserve_default, reserve_log
from lexibot.runlog.reader import RunLog
from lexibot.runlog.replay import replayed_rounds
from lexibot.runlog.rows import Fault, Participant
from lexibot.runlog.schema import RUN_LOG, TABLES, measure_versions, row_types, schema
from lexibot.settings.where import Where
from lexibot.util.database import Writer, as_json, check_structure, drafting
from lexibot.util.lock import Lock
from lexicore.games.roles import Playable
from lexicore.wire.messages import PROTOCOL

HELD_SECONDS = 0.1  # of play, whose rounds may wait for their commit
HELD_EXCHANGES = 20_000  # of one round in memory; the rest of a longer one waits on the disk
ROWS_A_STATEMENT = 50  # which makes inserting three times as fast


class _HeldRound(NamedTuple):
    """A round's rows, by their tables."""

    exchanges: Sequence[Exchange]
    rounds: Sequence[Round]
    latencies: Sequence[tuple[Any, ...]]
    faults: Sequence[Fault]
    history: Sequence[tuple[int, int, bytes]]


class LogWriter:
    """Adds to a log, which only one writer can have open."""

    def __init__(self, lock: Lock, *, begun: bool) -> None:
        self.path = lock.path
        self.begun = begun  # whether the file exists
        self._lock = lock
        self._file: Writer | None = None
        self._tables: dict[int, bytes] = {}
        self._steps_noted = True
        self._finished = False
        self._exchanges: list[Exchange] = []  # of the round in progress
        self._held: tuple[list[_HeldRound], Taken] | None = None
        self._next_commit = 0.0

    @classmethod
    def create(cls, path: str | Path | None, experiment: Experiment) -> "LogWriter":
        """Reserve the name, by default a new one under runs/. The file appears with `begin`."""
        return cls(reserve_log(Path(path)) if path else reserve_default(experiment), begun=False)

    @classmethod
    def reopen(cls, path: Path) -> "LogWriter":
        """Reserve a log that exists. It does not change before `load_checkpoint`."""
        RunLog(path).close()  # names what is wrong with a file that is no log
        return cls(Lock(path), begun=True)

    def begin(
        self, experiment: Experiment, where: Where, robots: Sequence[Participant], game: Playable
    ) -> None:
        """Create the log, whole: a run killed at any moment leaves none, or a good one."""
        versions = {
            "lexibot": lexibot.__version__,
            "protocol": PROTOCOL,
            "python": platform.python_version(),
        }
        self._checkpoint = Checkpoint(game)
        with self._drafting(experiment) as draft:
            _put_meta(draft, where=where, versions=versions, started=time.time())
            rows = [(p, r.name, r.address, as_json(r.about)) for p, r in enumerate(robots)]
            _insert(draft, "robots", rows)
            _insert(draft, "history", self._changed_tables(game))
        self.begun = True
        self._connect()

    def load_checkpoint(self, game: Playable) -> None:
        """Put a started game, and its agents, where the last logged round left them.

        If the checkpoint cannot do that, the log is replayed, and written anew in today's format.
        """
        self._checkpoint = Checkpoint(game)
        with RunLog(self.path) as log:
            log.checked(*TABLES)
            if not self._restore(log):
                self._rewrite(log, game)
        self._connect()

    def add_exchanges(self, exchanges: Sequence[Exchange]) -> None:
        """Put part of a round aside. It joins the log with its round."""
        self._exchanges += exchanges
        if len(self._exchanges) > HELD_EXCHANGES:
            self.commit()
            with self._transaction() as connection:
                _insert(connection, "pending", self._exchanges)
            self._exchanges, self._next_commit = [], 0.0

    def add_round(
        self,
        played: Round,
        latencies: Sequence[tuple[int, float, float]],
        faults: Sequence[Fault],
        game: Playable,
        *,
        at_once: bool = True,
    ) -> None:
        """Log a round: at once, or together with those of the next moment."""
        links = [(played.round, place, *tally) for place, tally in enumerate(latencies)]
        rows = _HeldRound(self._exchanges, [played], links, faults, self._changed_tables(game))
        self._exchanges = []
        # One assignment, so that Ctrl-C cannot part the rounds from their checkpoint.
        self._held = [*(self._held[0] if self._held else ()), rows], self._checkpoint.take()
        if at_once or self._steps_noted or time.monotonic() > self._next_commit:
            self.commit()

    def commit(self, faults: Sequence[Fault] = ()) -> None:
        """Write the rounds that are held, and then these faults."""
        held, self._held = self._held, None
        if not (held or faults):
            return
        with self._transaction() as connection:
            if held:
                self._write_rounds(connection, *held)
            self._append(connection, faults=faults)
        self._next_commit = time.monotonic() + HELD_SECONDS

    def note_step(self, state: int, reward: int) -> None:
        """Note that a move is about to be made. The note outlasts even a power cut."""
        assert self._file
        self.commit()
        self._file.connection.execute("PRAGMA synchronous = FULL")
        self._steps_noted = True
        with self._transaction() as connection:
            self._append(connection, noted_steps=[(state, reward)])

    def noted_steps(self) -> list[tuple[int, int]]:
        """The steps noted since the last round; a resumed run may find some."""
        with self._transaction() as connection:
            return connection.execute("SELECT * FROM noted_steps ORDER BY rowid").fetchall()

    def finish(self, outcome: Outcome, tables: Sequence[bytes], faults: Sequence[Fault]) -> None:
        self.commit()
        with self._transaction() as connection:
            meta = [("outcome", as_json(outcome))]
            self._append(connection, final_tables=list(enumerate(tables)), faults=faults, meta=meta)
        self._finished = True

    def close(self) -> None:
        if self._file:
            self._file.close(seal=self._finished)
        self._lock.close()

    def _write_rounds(
        self, connection: sqlite3.Connection, rounds: Sequence[_HeldRound], state: Taken
    ) -> None:
        connection.execute("INSERT INTO exchanges SELECT * FROM pending ORDER BY rowid")
        connection.execute("DELETE FROM pending")
        for table, parts in zip(_HeldRound._fields, zip(*rounds, strict=True), strict=True):
            _insert(connection, table, chain.from_iterable(parts))
        if self._steps_noted:
            connection.execute("DELETE FROM noted_steps")
            self._checksums.restart("noted_steps")
        self._checksums.extend(*_HeldRound._fields, *["noted_steps"] * self._steps_noted)
        self._steps_noted = False
        save_checkpoint(connection, state)

    def _restore(self, log: RunLog) -> bool:
        """Load the checkpoint, if the log is as this release would have written it."""
        if log.format < RUN_LOG.format or log.redefined:
            return False
        for table, row in row_types(log.experiment).items():
            held = log.database.execute(f"SELECT * FROM {table} LIMIT 0").description
            if tuple(name for name, *_ in held) != row._fields:
                return False
        try:
            check_structure(log.database)
            return self._checkpoint.restore(log.database, log.rounds_played)
        except sqlite3.DatabaseError:
            remark = f"the checkpoint of {self.path} is damaged, so its rounds are replayed"
            warnings.warn(remark, Notice, stacklevel=1)
            return False

    def _rewrite(self, log: RunLog, game: Playable) -> None:
        with self._drafting(log.experiment) as draft:
            rounds = replayed_rounds(log, game, lambda row: _insert(draft, "exchanges", [row]))
            _insert(draft, "rounds", rounds)
            _insert(draft, "faults", log.rows("faults"))
            for table in {*TABLES} - {*row_types(log.experiment)}:
                rows = log.database.execute(f"SELECT * FROM {table} ORDER BY rowid")
                _insert(draft, table, rows, "INSERT OR IGNORE")  # the draft's own meta stay
            log.close()  # which folds its -wal in, before the draft takes its place

    @contextmanager
    def _drafting(self, experiment: Experiment) -> Iterator[sqlite3.Connection]:
        with drafting(self.path, RUN_LOG, schema(experiment)) as draft:
            _put_meta(draft, experiment=experiment, measures=measure_versions(experiment))
            yield draft
            save_checkpoint(draft, self._checkpoint.take())
            renew_checksums(draft)

    def _connect(self) -> None:
        self._file = Writer(self.path, RUN_LOG)
        self._in_step = False
        with self._transaction() as connection:
            connection.execute("CREATE TEMP TABLE pending AS SELECT * FROM exchanges WHERE 0")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        assert self._file
        with self._file.transaction() as connection:
            if not self._in_step:  # the last transaction may have been rolled back
                self._checksums = Checksums(connection)
            self._in_step = False
            yield connection
        self._in_step = True

    def _append(self, connection: sqlite3.Connection, **tables: Sequence[Sequence[Any]]) -> None:
        for table, rows in tables.items():
            _insert(connection, table, rows)
        self._checksums.extend(*(table for table, rows in tables.items() if rows))

    def _changed_tables(self, game: Playable) -> list[tuple[int, int, bytes]]:
        tables = {place: agent.table.cells.tobytes() for place, agent in enumerate(game.agents())}
        before, self._tables = self._tables, tables
        return [(p, game.rounds, cells) for p, cells in tables.items() if cells != before.get(p)]


def _put_meta(connection: sqlite3.Connection, **values: Any) -> None:
    _insert(connection, "meta", [(key, as_json(value)) for key, value in values.items()])


def _insert(
    connection: sqlite3.Connection, table: str, rows: Iterable[Sequence[Any]], verb: str = "INSERT"
) -> None:
    rest = iter(rows)
    while batch := list(islice(rest, ROWS_A_STATEMENT)):
        marks = f"({', '.join('?' * len(batch[0]))})"
        statement = f"{verb} INTO {table} VALUES {', '.join([marks] * len(batch))}"
        connection.execute(statement, [*chain.from_iterable(batch)])
