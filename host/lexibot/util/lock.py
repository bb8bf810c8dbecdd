"""Keeps two processes from working on one file."""

import sqlite3
from pathlib import Path

from lexibot.errors import BadInput, LexibotError


class Lock:
    """SQLite's lock on an empty file beside it: portable, and gone when its process is."""

    def __init__(self, path: Path) -> None:
        self._path = self.beside(path)
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self._path, timeout=0, isolation_level=None)
        except (OSError, sqlite3.Error) as error:
            raise BadInput(f"cannot write in the folder of {path}: {error}") from None
        try:
            self._database.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
        except sqlite3.Error as error:
            self._database.close()
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise LexibotError(f"another Lexibot is working on {path}; let it finish") from None
            raise LexibotError(f"cannot lock {path}: {error}") from None

    @staticmethod
    def beside(path: Path) -> Path:
        return Path(f"{path.resolve()}-lock")

    def close(self) -> None:
        self._database.close()
        self._path.unlink(missing_ok=True)
