"""Lexibot's SQLite files: how one is known, made, read and written, and how damage is named."""

import os
import secrets
import shutil
import sqlite3
import tempfile
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec

from lexibot.errors import BadInput, LexibotError

_VERSION_AT = 60  # where the file's header holds `user_version`
_SEAL = slice(72, 76)  # bytes of the header that SQLite does not use
_FOLD_SECONDS = 1.0  # how often a writer folds its -wal into the file
_JOURNAL_STARTS = (b"\x37\x7f\x06", b"\xd9\xd5\x05", b"\0\0\0", b"")
_SHARED_MEMORY_BLOCK = 32768
_NOT_THE_FILES_FAULT = ("BUSY", "CANTOPEN", "FULL", "IOERR", "LOCKED", "PERM", "PROTOCOL")


class Damaged(BadInput):
    """A stored file no longer holds what was written to it."""


class Incomplete(Damaged):
    """A database has been parted from its -wal."""


class OtherKind(Damaged):
    """A database is not of the kind that was asked for."""

    application_id = 0


class FileKind(NamedTuple):
    """A kind of database, with the marks in its header."""

    noun: str
    application_id: int
    format: int  # the one that is written; all earlier ones are read
    remedy: str  # for damage

    def damaged(self, path: Path, cause: object) -> Damaged:
        return Damaged(f"{path} is damaged ({' '.join(str(cause).split()):.120}); {self.remedy}")

    @contextmanager
    def reporting(self, path: Path) -> Iterator[None]:
        """Turn SQLite's errors into messages."""
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError, msgspec.DecodeError) as error:
            code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
            if code.startswith(("FULL", "IOERR")):
                raise LexibotError(f"cannot write {path}: {error}; is the disk full?") from None
            if code.startswith(_NOT_THE_FILES_FAULT):
                raise LexibotError(f"cannot use {path}: {error}") from None
            if code.startswith("READONLY"):
                raise BadInput(f"{path} is read-only, or damaged; work on a copy") from None
            raise self.damaged(path, error) from None


def checksum(rows: Sequence[Any], start: int = 0) -> int:
    """Continue a CRC-32 over rows, each as MessagePack. How they are batched does not matter."""
    list_header = 1 if len(rows) < 2**4 else 3 if len(rows) < 2**16 else 5
    return zlib.crc32(memoryview(msgspec.msgpack.encode(rows))[list_header:], start)


def as_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def value_of(connection: sqlite3.Connection, query: str, *parameters: Any) -> Any:
    """The first value that a query gives, or None."""
    row = connection.execute(query, parameters).fetchone()
    return row and row[0]


def check_structure(connection: sqlite3.Connection, table: str = "") -> None:
    """Have SQLite check the pages and indexes of one table, or of the whole file."""
    if (found := value_of(connection, f"PRAGMA integrity_check({table or 1})")) != "ok":
        raise sqlite3.DatabaseError(str(found).splitlines()[-1])


def side_files(path: Path) -> list[Path]:
    """Those beside a database that exist. SQLite would delete them, so a user's are refused."""
    found = []
    for ending in ("-wal", "-journal", "-shm"):
        side = Path(f"{path.resolve()}{ending}")
        with suppress(FileNotFoundError):
            if not _is_sqlites(side):
                raise BadInput(
                    f"{path} needs the name {side.name} for itself, and that file is"
                    " someone else's, or damaged; move it away"
                )
            found.append(side)
    return found


def _is_sqlites(side: Path) -> bool:
    if not side.is_file():
        return not side.lstat()
    if side.name.endswith("-shm"):  # closing it would drop the locks of this process's writer
        return side.stat().st_size % _SHARED_MEMORY_BLOCK in (0, 3)
    with side.open("rb") as file:
        return file.read(3) in _JOURNAL_STARTS


@contextmanager
def drafting(path: Path, kind: FileKind, schema: str) -> Iterator[sqlite3.Connection]:
    """Fill a new database, which takes the path's place whole or not at all."""
    target = path.resolve()
    draft = target.with_name(f".lexibot-{secrets.token_hex(6)}")
    try:
        with kind.reporting(path), closing(sqlite3.connect(draft)) as connection, connection:
            connection.executescript(
                f"PRAGMA journal_mode = OFF; BEGIN; PRAGMA user_version = {kind.format};"
                f" PRAGMA application_id = {kind.application_id}; {schema}"
            )
            yield connection
        if target.exists():
            shutil.copymode(target, draft)
        for side in side_files(target):  # an earlier file's journal would be applied to this one
            side.unlink()
        draft.replace(target)
    except OSError as error:
        raise LexibotError(f"cannot write {path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)


class Reader:
    """A database as it was when opened, however far its writer has moved on since."""

    def __init__(self, path: Path, kind: FileKind) -> None:
        side_files(path)
        with ExitStack() as self._on_close, kind.reporting(path):
            try:
                self._open(path)
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorname == "SQLITE_NOTADB":
                    raise Damaged(f"{path} is not {kind.noun}, or is damaged") from None
                if not error.sqlite_errorname.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
                    raise
                # A file with a -wal can be read only in a folder that can be written.
                self._open(self._on_close.enter_context(scratch_copy(path)))
            self._check_marks(path, kind)
            self._on_close = self._on_close.pop_all()

    def close(self) -> None:
        self._on_close.close()

    def is_sealed(self) -> bool:
        """Tell whether every byte is as its writer left it, which is quicker than to check rows."""
        if value_of(self.connection, "PRAGMA journal_mode") != "delete":
            return False
        file = self._on_close.enter_context(self._path.open("rb"))  # closing it drops our lock
        return file.read(_SEAL.stop)[_SEAL] == _seal_of(file)

    def _open(self, path: Path) -> None:
        self._path = path
        # Not read-only: the last connection to close folds a killed writer's -wal back in.
        self.connection = sqlite3.connect(path, isolation_level=None)
        self._on_close.callback(self.connection.close)
        self.connection.executescript("PRAGMA query_only = ON; BEGIN;")
        self.format: int = value_of(self.connection, "PRAGMA user_version")

    def _check_marks(self, path: Path, kind: FileKind) -> None:
        if (found := value_of(self.connection, "PRAGMA application_id")) != kind.application_id:
            error = OtherKind(f"{path} is not {kind.noun}, or is damaged")
            error.application_id = found
            raise error
        if self.format > kind.format:
            raise BadInput(
                f"{path} is damaged, or has format {self.format}, from a later Lexibot;"
                " upgrade to read it"
            )
        if -kind.format <= self.format < 0:
            raise Incomplete(
                f"{path} was still being written, and its latest part, {path.name}-wal, is missing"
                " or damaged; copy both files together"
            )
        if self.format < 1:
            raise kind.damaged(path, "its header names no format")


def _seal_of(file: IO[bytes]) -> bytes:
    """A CRC-32 of all of a file but the seal's own place."""
    file.seek(0)
    crc = zlib.crc32(file.read(_SEAL.stop)[: _SEAL.start])
    while block := file.read(2**20):
        crc = zlib.crc32(block, crc)
    return crc.to_bytes(4)


@contextmanager
def scratch_copy(path: Path) -> Iterator[Path]:
    """A copy of a database and its -wal, in a temporary folder."""
    with tempfile.TemporaryDirectory(prefix="lexibot-") as folder:
        copy = Path(folder, "copy")
        try:
            shutil.copyfile(path, copy)
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path.resolve()}-wal", f"{copy}-wal")
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from None
        yield copy


class Writer:
    """Adds to a database through a -wal: others can read, and a commit need not wait for the disk.

    Without its -wal the file would pass for an earlier state of itself. So the file alone shows
    its format as negative, and the -wal holds the true header, which any SQLite folds back in.
    """

    def __init__(self, path: Path, kind: FileKind) -> None:
        self._path, self._kind = path, kind
        with ExitStack() as self._on_close, kind.reporting(path):
            if not os.access(path, os.W_OK):
                raise BadInput(f"{path} is read-only; work on a copy")
            # Closed last, since closing any handle drops all of this process's locks on the file.
            self._file = self._on_close.enter_context(path.open("r+b", buffering=0))
            self.connection = sqlite3.connect(path, isolation_level=None)
            self._on_close.callback(self.connection.close)
            self.connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                " PRAGMA wal_autocheckpoint = 0;"
            )
            self._fold()
            self._on_close = self._on_close.pop_all()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._kind.reporting(self._path):
            if time.monotonic() > self._next_fold:
                self._fold()
            with self.connection:
                self.connection.execute("BEGIN")
                yield self.connection

    def close(self, *, seal: bool = False) -> None:
        """Leave a single file. If a reader prevents that, the last one to close does it."""
        with self._on_close, suppress(sqlite3.Error, OSError):
            self.connection.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE;")
            if seal and value_of(self.connection, "PRAGMA journal_mode") == "delete":
                crc = _seal_of(self._file)
                self._file.seek(_SEAL.start)
                self._file.write(crc)

    def _fold(self) -> None:
        usual = value_of(self.connection, "PRAGMA synchronous")
        # The true header must be safe on the disk before the file's own is changed.
        self.connection.executescript(
            "PRAGMA wal_checkpoint; PRAGMA synchronous = FULL;"
            f" PRAGMA user_version = {self._kind.format}; PRAGMA synchronous = {usual};"
        )
        self._file.seek(_VERSION_AT)
        self._file.write((-self._kind.format).to_bytes(4, signed=True))
        self._next_fold = time.monotonic() + _FOLD_SECONDS
