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
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(SQLITE_HEADER)) == SQLITE_HEADER:
                raise BadInput(f"{path} is a log or a database; name another file to write")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror} ({error.filename})") from None


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the file's place only once it is whole."""
    check_output(path)
    if Path(path).exists() and not Path(path).is_file():  # a pipe, or /dev/stdout
        yield Path(path)
        return
    path = Path(path).resolve()
    draft = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
