"""The one guard through which results are written, so that none destroys a user's file."""

import io
import mmap
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from lexibot.errors import BadInput
from lexibot.util.files import is_input

SQLITE_HEADER = b"SQLite format 3\0"
FIGURE_MARK = "Drawn by Lexibot"

_SIDE_FILE = re.compile(r"(.+)-(wal|shm|journal|lock)")
_FORMAT_SUFFIX = re.compile(r"\.([a-z]+\d?|7z)")  # unlike the ending of rho-0.3
_NEUTRAL_SUFFIX = re.compile(r"\.(bak|dat|new|old|out|part|tmp|v\d)")
_DESCRIPTOR = re.compile(r"/(dev/(std|fd/)|proc/)")


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]  # the usual one first
    mark: bytes = b""  # what Lexibot's own files contain, if they ever get a default name


CSV = Format("CSV", (".csv", ".txt"), b"solved_at")
PARQUET = Format("Parquet", (".parquet", ".pq"), b"solved_at")
HTML = Format("HTML", (".html", ".htm"), b"<footer>Lexibot ")
JSON = Format("JSON", (".json",))
PYTHON = Format("Python", (".py", ".txt"))
EDGES = Format("a list of edges", (".edges", ".edgelist", ".txt"))
FIGURES = [Format(k.upper(), (f".{k}",), FIGURE_MARK.encode()) for k in ("png", "svg", "pdf")]


class Output:
    """A file to write. Make it before the work: one that cannot serve is refused at once.

    A `default` path is one that Lexibot chose, so it may replace only Lexibot's own output.
    """

    def __init__(self, path: str | Path, format: Format, *, default: bool = False) -> None:
        self.path = Path(path)
        self._format = format
        self._default = default
        self._check()

    @contextmanager
    def binary(self, mode: int = 0o666) -> Iterator[IO[bytes]]:
        """Open the file, which appears whole or not at all. One that exists keeps its mode."""
        self._check()
        if (stream := self._stream()) is not None:
            with open(os.dup(stream) if isinstance(stream, int) else stream, "ab") as file:  # noqa: PTH123
                yield file
            return
        target = self.path.resolve()
        draft = target.with_name(f".lexibot-{secrets.token_hex(6)}")
        try:
            draft.touch(mode, exist_ok=False)
            with draft.open("wb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Like `binary`, for UTF-8."""
        with self.binary() as file, io.TextIOWrapper(file, "utf-8", newline="") as text:
            yield text

    def _stream(self) -> int | Path | None:
        """What to append to, if the path stands for a pipe or for a file that is already open."""
        if not self.path.exists():
            return None
        for stream in (sys.stdout, sys.stderr):
            with suppress(AttributeError, OSError, ValueError):  # a notebook's has no descriptor
                if os.path.samestat(self.path.stat(), os.fstat(stream.fileno())):
                    stream.flush()
                    return stream.fileno()
        replaceable = self.path.is_file() and not _DESCRIPTOR.match(str(self.path.absolute()))
        return None if replaceable else self.path

    def _check(self) -> None:
        path = self.path
        try:
            if problem := self._problem():
                raise BadInput(problem)
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot write {path}: {error.strerror} ({error.filename})") from None
        for place in (path, path.resolve().parent) if self._stream() is None else ():
            if place.exists() and not os.access(place, os.W_OK):
                raise BadInput(f"cannot write {path}: {place} is read-only; name another place")

    def _problem(self) -> str | None:
        path, (name, suffixes, mark) = self.path, self._format
        if path.is_dir():
            return f"{path} is a folder; name a file to write"
        if belongs_to_database(path):
            return f"{path} is a log or a database, or part of one; name another file to write"
        if path.is_file() and is_input(path):
            return f"{path} is a file that this command reads; name another file to write"
        for suffix in (path.suffix.lower(), path.resolve().suffix.lower()):
            neutral = _NEUTRAL_SUFFIX.fullmatch(suffix) or not _FORMAT_SUFFIX.fullmatch(suffix)
            if not (neutral or suffix in suffixes):
                return f"this writes {name}, not {suffix}; name a {suffixes[0]} file, not {path}"
        if self._default and path.is_file() and not _contains(path, mark):
            return f"{path} exists, and Lexibot did not write it; move it, or name another place"
        return None


def belongs_to_database(path: Path) -> bool:
    """Whether the file is an SQLite database, or has the name of one's side file."""
    path = path.resolve()
    side_file = _SIDE_FILE.fullmatch(path.name)
    return _is_database(path) or bool(side_file and _is_database(path.with_name(side_file[1])))


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(SQLITE_HEADER)) == SQLITE_HEADER


def _contains(path: Path, mark: bytes) -> bool:
    if not path.stat().st_size:
        return True  # nothing would be lost
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return data.find(mark) >= 0
