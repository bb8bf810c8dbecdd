"""The source of a user's rule: its name, and the record of those that passed the checks."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

from lexibot.errors import BadInput

CHECKER_VERSION = 2  # raise it when a rule that passed before might now fail
MAX_BYTES = 100_000


def read_source(path: str | Path) -> str:
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is too long for a board; a rule has up to {MAX_BYTES:,} bytes")
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadInput(f"cannot read the rule {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text; save it as UTF-8") from None


@cache
def wire_name(source: str) -> str:
    """The module's name, on the host and on a board. It fits one frame."""
    return f"rule_{_hash(source)[:20]}"


def filename_of(source: str) -> str:
    """What tracebacks and numba's errors call the source."""
    return f"<{wire_name(source)}>"


def has_passed(source: str) -> bool:
    return _record(source).exists()


def note_passed(source: str) -> None:
    with suppress(OSError):  # with a read-only home, the rule is checked each time
        _record(source).parent.mkdir(parents=True, exist_ok=True)
        _record(source).touch()


def _record(source: str) -> Path:
    folder = platformdirs.user_data_path("lexibot") / f"checked-rules-{CHECKER_VERSION}"
    return folder / _hash(source)


def _hash(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()
