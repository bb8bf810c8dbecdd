"""Reads the text files that users give, and notes which files a command has read."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from lexibot.errors import BadInput

_INPUTS: ContextVar[set[Path]] = ContextVar("inputs")


def read_text(path: str | Path, what: str, max_bytes: int) -> str:
    """Return the text of a user's file, with \\n for each line end. `what` is "the map", say."""
    note_input(path)
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            text = file.read(max_bytes + 1)
    except OSError as error:
        raise BadInput(f"cannot read {what} {path}: {error.strerror}") from None
    except UnicodeError:
        raise BadInput(f"{path} is not UTF-8 text; save it as UTF-8") from None
    if len(text.encode()) > max_bytes:
        raise BadInput(f"{what} {path} is too large; the limit is {max_bytes:,} bytes")
    return text


def note_input(path: str | Path) -> None:
    """Keep the command's outputs from replacing this file."""
    _INPUTS.get(set()).add(Path(path).absolute())


def is_input(path: Path) -> bool:
    """Tell whether the command has read this existing file, under any name."""
    return any(read.exists() and read.samefile(path) for read in _INPUTS.get(()))


@contextmanager
def noting_inputs(earlier: Iterable[Path] = ()) -> Iterator[set[Path]]:
    """Enclose one command, and yield the files that it reads. One within another shares them."""
    inputs = _INPUTS.get(set())
    inputs.update(earlier)
    token = _INPUTS.set(inputs)
    try:
        yield inputs
    finally:
        _INPUTS.reset(token)
