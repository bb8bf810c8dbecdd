"""Writes a run log, a round to a transaction."""

import itertools
import platform
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

import lexibot
from lexibot.errors import BadInput, LexibotError
from lexibot.games.experiment import Experiment
from lexibot.games.rounds import Exchange, Round
from lexibot.measures.outcome import Outcome
from lexibot.runlog.reader import RunLog
from lexibot.runlog.rows import Fault, Member
from lexibot.runlog.schema import schema
from lexibot.settings.where import Where
from lexibot.util.lock import Lock
from lexicore.games.roles import Playable
from lexicore.state import State
from lexicore.wire.messages import PROTOCOL


def unused_path(experiment: Experiment, suffix: str = ".sqlite") -> Path:
    settings = experiment.settings
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{settings.game}-seed{settings.seed}"
    stems = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
    paths = (Path("runs", stem + suffix) for stem in stems)
    return next(path for path in paths if not (path.exists() or Lock.beside(path).exists()))


class LogWriter:
    """Only one can have a log open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = Lock(path)
        self._database: sqlite3.Connection | None = None
        self._states: list[State] = []
        self._tables: dict[int, bytes] = {}

    @classmethod
    def create(cls, path: Path) -> "LogWriter":
        """Reserve the name; the file appears with `begin`."""
        writer = cls(path)
        if path.exists():
            writer.close()
            raise BadInput(f"{path} exists, and a log is never overwritten; choose another --log")
        return writer

    @classmethod
    def reopen(cls, path: Path) -> "LogWriter":
        RunLog(path).close()  # names what is wrong with a file that is no log
        writer = cls(path)
        try:
            writer._connect()
        except BaseException:
            writer.close()
            raise
        return writer

    @property
    def begun(self) -> bool:
        return self._database is not None

    def begin(
        self, experiment: Experiment, where: Where, members: Sequence[Member], game: Playable
    ) -> None:
        """The log appears whole: a run killed at any moment leaves none, or a good one."""
        draft = self.path.with_name(self.path.name + "-new")
        versions = {
            "lexibot": lexibot.__version__,
            "protocol": PROTOCOL,
            "python": platform.python_version(),
        }
        with self._reporting():
            # A journal left by a deleted log would be applied to this one.
            for leftover in (draft, Path(f"{self.path}-wal"), Path(f"{self.path}-shm")):
                leftover.unlink(missing_ok=True)
            try:
                with closing(sqlite3.connect(draft)) as database, database:
                    database.executescript(
                        "PRAGMA journal_mode = OFF; BEGIN;" + schema(experiment.exchange_type)
                    )
                    _put_meta(database, experiment=experiment, where=where, versions=versions)
                    _put_meta(database, started=time.time())
                    _put_meta(database, measures={m.name: m.version for m in experiment.measures})
                    robots = [(p, m.name, m.address, _json(m.about)) for p, m in enumerate(members)]
                    _insert(database, "robots", robots)
                    self._save_state(database, game)
                draft.replace(self.path)
            finally:
                draft.unlink(missing_ok=True)
        self._connect()

    def add_exchanges(self, exchanges: Sequence[Exchange]) -> None:
        """Put part of a round aside, on disk if it grows long. It joins the log with its round."""
        with self._transaction() as database:
            _insert(database, "pending", exchanges)

    def add_round(
        self,
        played: Round,
        latencies: Sequence[tuple[int, float, float]],
        faults: Sequence[Fault],
        game: Playable,
    ) -> None:
        with self._transaction() as database:
            database.execute("INSERT INTO exchanges SELECT * FROM pending ORDER BY rowid")
            database.execute("DELETE FROM pending")
            _insert(database, "rounds", [played])
            _insert(database, "latencies", [(played.round, p, *x) for p, x in enumerate(latencies)])
            _insert(database, "faults", faults)
            database.execute("DELETE FROM noted_steps")
            self._save_state(database, game)

    def note_step(self, state: int, reward: int) -> None:
        """A move is about to be made. The note outlasts even a power cut."""
        with self._transaction() as database:
            database.execute("PRAGMA synchronous = FULL")
            _insert(database, "noted_steps", [(state, reward)])

    def noted_steps(self) -> list[tuple[int, int]]:
        """Those since the last round; a resumed run may find some."""
        with self._transaction() as database:
            return database.execute("SELECT * FROM noted_steps ORDER BY rowid").fetchall()

    def add_faults(self, faults: Sequence[Fault]) -> None:
        with self._transaction() as database:
            _insert(database, "faults", faults)

    def finish(self, outcome: Outcome, tables: Sequence[bytes], faults: Sequence[Fault]) -> None:
        with self._transaction() as database:
            _insert(database, "final_tables", list(enumerate(tables)))
            _insert(database, "faults", faults)
            _put_meta(database, outcome=outcome)

    def load_checkpoint(self, game: Playable) -> None:
        """Put a started game, and its agents, where the last logged round left them."""
        with self._transaction() as database:
            saved = database.execute("SELECT state FROM checkpoint ORDER BY robot").fetchall()
        for state, (data,) in zip(self._states_of(game), saved, strict=True):
            if len(data) != 2 * state.words:
                raise BadInput(f"{self.path} was begun by another release; resume it with that one")
            for cells in state.arrays:
                size = len(cells) * cells.itemsize
                memoryview(cells).cast("B")[:], data = data[:size], data[size:]
            state.push()

    def close(self) -> None:
        """Leave a single file. If a reader prevents that, the last one to close does it."""
        if self._database:
            with suppress(sqlite3.OperationalError):
                self._database.execute("PRAGMA journal_mode = DELETE")
            self._database.close()
        self._lock.close()

    def _connect(self) -> None:
        with self._reporting():
            self._database = sqlite3.connect(self.path)
            # Reports can read during the run, and a commit need not wait for the disk.
            self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            self._database.execute("CREATE TEMP TABLE pending AS SELECT * FROM exchanges WHERE 0")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise LexibotError(f"cannot write {self.path}: {error}; is the disk full?") from None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        assert self._database
        with self._reporting(), self._database:
            yield self._database

    def _states_of(self, game: Playable) -> list[State]:
        if not self._states:
            self._states = [State(game), *(State(agent) for agent in game.agents())]
        return self._states

    def _save_state(self, database: sqlite3.Connection, game: Playable) -> None:
        for place, state in enumerate(self._states_of(game), -1):
            state.pull()
            database.execute(
                "REPLACE INTO checkpoint VALUES (?, ?)", (place, b"".join(state.arrays))
            )
        for place, agent in enumerate(game.agents()):
            cells = agent.table.cells.tobytes()
            if cells != self._tables.get(place):
                self._tables[place] = cells
                database.execute(
                    "INSERT INTO history VALUES (?, ?, ?)", (place, game.rounds, cells)
                )


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def _put_meta(database: sqlite3.Connection, **values: Any) -> None:
    _insert(database, "meta", [(key, _json(value)) for key, value in values.items()])


def _insert(database: sqlite3.Connection, table: str, rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
