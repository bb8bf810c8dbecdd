"""The one guard through which results are written, so that none destroys a user's file."""

import io
import mmap
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, NamedTuple

from lexibot.errors import BadInput, LexibotError
from lexibot.util.files import is_input

SQLITE_HEADER = b"SQLite format 3\0"
FIGURE_MARK = "Drawn by Lexibot"

_SIDE_FILE = re.compile(r"(.+)-(wal|shm|journal|lock|new)")
_FORMAT_SUFFIX = re.compile(r"\.([a-z]+\d?|7z)")  # unlike the ending of rho-0.3
_NEUTRAL_SUFFIX = re.compile(r"\.(bak|dat|new|old|out|part|tmp|v\d)")
_DESCRIPTOR = re.compile(r"/(dev/(std|fd/)|proc/)")


class Format(NamedTuple):
    """A kind of file that Lexibot writes."""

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
        self.format = format
        self._default = default
        self._check()

    @contextmanager
    def binary(self, mode: int = 0o666) -> Iterator[IO[bytes]]:
        """Open the file, which appears whole or not at all. One that exists keeps its mode."""
        self._check()
        stream = self._stream()
        try:
            with _draft(_target(self.path), mode) if stream is None else _append(stream) as file:
                yield file
        except BrokenPipeError:  # the reader has seen enough
            raise
        except OSError as error:
            reason = error.strerror or error
            raise LexibotError(f"cannot write {self.path}: {reason}; name another place") from None

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Open the file as `binary` does, for UTF-8."""
        with (
            self.binary() as file,
            io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="") as text,
        ):
            yield text

    def _stream(self) -> int | Path | None:
        """Return what to append to, if the path stands for a pipe or an open file."""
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
            target = _target(path)
            if problem := self._problem(target):
                raise BadInput(problem)
            for folder in (path.parent, target.parent):
                folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot write {path}: {error.strerror} ({error.filename})") from None
        for place in (path, target.parent) if self._stream() is None else ():
            if place.exists() and not os.access(place, os.W_OK):
                raise BadInput(f"cannot write {path}: {place} is read-only; name another place")

    def _problem(self, target: Path) -> str | None:
        path, (name, suffixes, mark) = self.path, self.format
        if path.is_dir():
            return f"{path} is a folder; name a file to write"
        if belongs_to_database(path):
            return f"{path} is a log or a database, or part of one; name another file to write"
        if path.is_file() and is_input(path):
            return f"{path} is a file that this command reads; name another file to write"
        # Where the shell redirects a stream to is the user's own business.
        for named in (path, target) if self._stream() is None else (path,):
            suffix = named.suffix.lower()
            neutral = _NEUTRAL_SUFFIX.fullmatch(suffix) or not _FORMAT_SUFFIX.fullmatch(suffix)
            if not (neutral or suffix in suffixes):
                return f"this writes {name}, not {suffix}; name a {suffixes[0]} file, not {named}"
        if self._default and path.is_file() and not _contains(path, mark):
            return f"{path} exists, and Lexibot did not write it; move it, or name another place"
        return None


def text_output(path: str | Path | None, format: Format) -> AbstractContextManager[IO[str]]:
    """Open a file for text, or with no path, stdout."""
    return Output(path, format).text() if path else nullcontext(sys.stdout)


def _target(path: Path) -> Path:
    """Return the file that a path leads to, which need not exist. A loop of links raises."""
    with suppress(FileNotFoundError):
        path.stat()
    return path.resolve()


def _append(stream: int | Path) -> IO[bytes]:
    return os.fdopen(os.dup(stream), "ab") if isinstance(stream, int) else stream.open("ab")


@contextmanager
def _draft(target: Path, mode: int) -> Iterator[IO[bytes]]:
    """Open a new file that takes the target's place, mode and owner once it is complete."""
    draft = target.with_name(f".lexibot-{secrets.token_hex(6)}")
    try:
        draft.touch(0o600 if target.exists() else mode, exist_ok=False)
        with draft.open("wb") as file:
            yield file
        if target.exists():
            with suppress(AttributeError, OSError):  # Windows has no owners to set
                os.chown(draft, target.stat().st_uid, target.stat().st_gid)
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def belongs_to_database(path: Path) -> bool:
    """Tell whether the file is an SQLite database, or has the name of one's side file."""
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
