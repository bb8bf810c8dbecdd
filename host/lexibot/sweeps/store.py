"""A sweep's store: one SQLite file with the plan, and every batch of runs ever finished."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec
import numpy as np

from lexibot.errors import BadInput, LexibotError
from lexibot.games.registry import tagged
from lexibot.measures.measure import Measure
from lexibot.measures.records import Records, record_type
from lexibot.sweeps.cells import Plan
from lexibot.util.lock import Lock

APPLICATION_ID = 0x4C585357  # "LXSW"
FORMAT = 1
FILE = "results.sqlite"
SUFFIX = ".sweep"

_SCHEMA = f"""
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE plan (plan TEXT);  -- one row of JSON
    CREATE TABLE batches (key TEXT, first_seed INTEGER, runs INTEGER, records BLOB,
        PRIMARY KEY (key, first_seed));
"""


def default_folder(source: str | Path) -> Path:
    return Path(source).with_suffix(SUFFIX)


def folder_of(path: str | Path) -> Path | None:
    """The store that a folder, its database or its experiment file stands for; else None."""
    path = Path(path)
    if path.suffix == ".toml":
        return default_folder(path)
    folder = path.parent if path.name == FILE else path
    return folder if (folder / FILE).is_file() and _is_store(folder / FILE) else None


def _is_store(path: Path) -> bool:
    with path.open("rb") as file:
        return int.from_bytes(file.read(72)[68:]) == APPLICATION_ID


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def plan(self) -> Plan:
        (text,) = self._database.execute("SELECT plan FROM plan").fetchone()
        plan = msgspec.json.decode(text)
        for cell in plan["cells"]:
            cell["experiment"] = tagged(cell["experiment"])
        return msgspec.convert(plan, Plan)

    def set_plan(self, plan: Plan) -> None:
        self._database.execute("UPDATE plan SET plan = ?", [_json(plan)])

    def add(self, key: str, records: Records) -> None:
        """Commit these runs, whose seeds are consecutive."""
        row = key, int(records["seed"][0]), len(records), records.tobytes()
        self._database.execute("INSERT INTO batches VALUES (?, ?, ?, ?)", row)

    def missing(self, key: str, seeds: range) -> Iterator[range]:
        start = seeds.start
        for first, runs in self._overlapping("runs", key, seeds).fetchall():
            if first > start:
                yield range(start, first)
            start = first + runs
        if start < seeds.stop:
            yield range(start, seeds.stop)

    def batches(self, measures: Sequence[Measure], key: str, seeds: range) -> Iterator[Records]:
        """The finished runs among these seeds, in order."""
        for first, data in self._overlapping("records", key, seeds):
            records = np.frombuffer(data, record_type(measures))
            yield records[max(0, seeds.start - first) : seeds.stop - first]

    def _overlapping(self, column: str, key: str, seeds: range) -> sqlite3.Cursor:
        return self._database.execute(
            f"SELECT first_seed, {column} FROM batches"
            " WHERE key = ? AND first_seed < ? AND first_seed + runs > ? ORDER BY first_seed",
            (key, seeds.stop, seeds.start),
        )


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    """The store as it is now, even while a sweep adds to it."""
    with _connected(folder) as database:
        database.executescript("PRAGMA query_only = ON; BEGIN;")
        yield Store(database)


@contextmanager
def writing(folder: Path, plan: Plan) -> Iterator[Store]:
    """The store, new or not, with this plan. Only one process can write to it."""
    path = folder / FILE
    if folder.is_file() or (not path.exists() and any(_others_files(folder))):
        raise BadInput(f"{folder} exists and holds no sweep; name another folder with --store")
    with closing(Lock(path)):
        if not path.exists():
            _create(path, plan)
        with _connected(folder) as database:
            database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            store = Store(database)
            store.set_plan(plan)
            try:
                yield store
            finally:
                # In WAL mode it could not be read in a read-only folder. A reader may prevent this.
                with suppress(sqlite3.OperationalError):
                    database.execute("PRAGMA journal_mode = DELETE")


def _others_files(folder: Path) -> Iterator[Path]:
    """Those that a sweep might overwrite. One killed as it began leaves a lock and a draft."""
    return (path for path in folder.glob("*") if not path.name.startswith((".", FILE)))


def _create(path: Path, plan: Plan) -> None:
    # A journal left by a deleted store would be applied to this one.
    Path(f"{path}-wal").unlink(missing_ok=True)
    draft = path.with_name(f".{FILE}")
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(draft)) as database, database:
        database.executescript(_SCHEMA)
        database.execute("INSERT INTO plan VALUES (?)", [_json(plan)])
    draft.replace(path)


def _json(plan: Plan) -> str:
    return msgspec.json.encode(plan).decode()


@contextmanager
def _connected(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / FILE
    if not (path.is_file() and _is_store(path)):
        raise BadInput(f"{folder} holds no sweep; `lexibot sweep FILE.toml` makes FILE{SUFFIX}")
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise BadInput(f"{path} has format {version}, from a later Lexibot; upgrade")
            yield database
    except sqlite3.OperationalError as error:
        raise LexibotError(f"cannot use {path}: {error}") from None
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise BadInput(f"{path} is damaged ({error}); move it away, and sweep again") from None
