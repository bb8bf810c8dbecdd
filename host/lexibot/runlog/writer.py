"""Writes a run log, a round to a transaction."""

import platform
import sqlite3
import time
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

import lexibot
from lexibot.errors import Notice
from lexibot.games.experiment import Experiment
from lexibot.games.rounds import Exchange, Round
from lexibot.measures.outcome import Outcome
from lexibot.runlog.checkpoint import Checkpoint
from lexibot.runlog.checksums import Checksums, renew_checksums
from lexibot.runlog.names import reserve_default, reserve_log
from lexibot.runlog.reader import RunLog
from lexibot.runlog.replay import replayed_rounds
from lexibot.runlog.rows import Fault, Member
from lexibot.runlog.schema import RUN_LOG, TABLES, measure_versions, row_types, schema
from lexibot.settings.where import Where
from lexibot.util.database import Writer, check_structure, drafting
from lexibot.util.lock import Lock
from lexicore.games.roles import Playable
from lexicore.wire.messages import PROTOCOL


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
        self, experiment: Experiment, where: Where, members: Sequence[Member], game: Playable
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
            robots = [(p, m.name, m.address, _json(m.about)) for p, m in enumerate(members)]
            _insert(draft, "robots", robots)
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
        """Put part of a round aside, on disk if it grows long. It joins the log with its round."""
        with self._transaction() as connection:
            _insert(connection, "pending", exchanges)

    def add_round(
        self,
        played: Round,
        latencies: Sequence[tuple[int, float, float]],
        faults: Sequence[Fault],
        game: Playable,
    ) -> None:
        with self._transaction() as connection:
            connection.execute("INSERT INTO exchanges SELECT * FROM pending ORDER BY rowid")
            connection.execute("DELETE FROM pending")
            self._checksums.extend("exchanges")
            self._append(
                connection,
                rounds=[played],
                latencies=[(played.round, place, *x) for place, x in enumerate(latencies)],
                faults=faults,
                history=self._changed_tables(game),
            )
            if self._steps_noted:
                connection.execute("DELETE FROM noted_steps")
                self._checksums.restart("noted_steps")
                self._checksums.extend("noted_steps")
                self._steps_noted = False
            self._checkpoint.save(connection)

    def note_step(self, state: int, reward: int) -> None:
        """Note that a move is about to be made. The note outlasts even a power cut."""
        assert self._file
        self._file.connection.execute("PRAGMA synchronous = FULL")
        self._steps_noted = True
        with self._transaction() as connection:
            self._append(connection, noted_steps=[(state, reward)])

    def noted_steps(self) -> list[tuple[int, int]]:
        """The steps noted since the last round; a resumed run may find some."""
        with self._transaction() as connection:
            return connection.execute("SELECT * FROM noted_steps ORDER BY rowid").fetchall()

    def add_faults(self, faults: Sequence[Fault]) -> None:
        with self._transaction() as connection:
            self._append(connection, faults=faults)

    def finish(self, outcome: Outcome, tables: Sequence[bytes], faults: Sequence[Fault]) -> None:
        with self._transaction() as connection:
            meta = [("outcome", _json(outcome))]
            self._append(connection, final_tables=list(enumerate(tables)), faults=faults, meta=meta)
        self._finished = True

    def close(self) -> None:
        if self._file:
            self._file.close(seal=self._finished)
        self._lock.close()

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
            self._checkpoint.save(draft)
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


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def _put_meta(connection: sqlite3.Connection, **values: Any) -> None:
    _insert(connection, "meta", [(key, _json(value)) for key, value in values.items()])


def _insert(
    connection: sqlite3.Connection, table: str, rows: Iterable[Sequence[Any]], verb: str = "INSERT"
) -> None:
    rest = iter(rows)
    if first := next(rest, None):
        marks = ", ".join("?" * len(first))
        connection.executemany(f"{verb} INTO {table} VALUES ({marks})", chain([first], rest))
