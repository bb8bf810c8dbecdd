"""Keeps two processes from working on one file."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from lexibot.errors import BadInput, LexibotError


class Taken(LexibotError):
    """Another process holds the lock."""


class Lock:
    """SQLite's lock on an empty file beside a path: portable, and gone when its process is."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = file = self.beside(path)
        taken = Taken(f"another Lexibot is working on {path}; let it finish")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                file.touch(exist_ok=False)
            found = file.lstat()
            if found.st_size or not file.is_file():
                raise BadInput(f"{path} needs the name {file.name} for its lock; move that away")
            self._database = sqlite3.connect(file, timeout=0.05, isolation_level=None)
        except FileNotFoundError:
            raise taken from None
        except (OSError, sqlite3.Error) as error:
            raise BadInput(f"cannot write in the folder of {path}: {error}") from None
        try:
            self._database.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
            if file.lstat().st_ino != found.st_ino:  # its last holder deleted the one that we hold
                raise FileNotFoundError
        except (FileNotFoundError, sqlite3.Error) as error:
            self._database.close()
            if isinstance(error, OSError) or error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise taken from None
            raise LexibotError(f"cannot lock {path}: {error}") from None

    @staticmethod
    def beside(path: Path) -> Path:
        return Path(f"{path.resolve()}-lock")

    def close(self) -> None:
        try:
            self._file.unlink(missing_ok=True)  # while it is held, so that it is nobody else's
        except PermissionError:  # Windows deletes no open file
            self._database.close()
            with suppress(OSError):
                self._file.unlink()
        self._database.close()
