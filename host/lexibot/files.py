"""Writing result files without losing anything."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexibot.errors import BadInput

SQLITE_HEADER = b"SQLite format 3\0"


def check_output(path: str | Path) -> None:
    """Refuse a destination before the work, not after it."""
    path = Path(path)
    if path.is_dir():
        raise BadInput(f"{path} is a folder; name a file to write")
    if path.suffix == ".toml":
        raise BadInput(f"{path} would be taken for an experiment file; name another file to write")
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(SQLITE_HEADER)) == SQLITE_HEADER:
                raise BadInput(f"{path} is a log or a database; name another file to write")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror} ({error.filename})") from None
    for place in (path, path.resolve().parent) if _is_drafted(path) else (path,):
        if place.exists() and not os.access(place, os.W_OK):
            raise BadInput(f"cannot write {path}: {place} is read-only; name another place")


def _is_drafted(path: Path) -> bool:
    """A pipe or /dev/stdout is written directly."""
    return path.is_file() or not path.exists()


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the file's place only once it is whole."""
    check_output(path)
    if not _is_drafted(Path(path)):
        yield Path(path)
        return
    path = Path(path).resolve()
    draft = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
