"""The source of a user's rule: its name, and the record of those that passed the checks."""

import hashlib
from functools import cache
from pathlib import Path

from lexibot.util import trust
from lexibot.util.files import read_text

CHECKER_VERSION = 3  # raise it when a rule that passed before might now fail
MAX_BYTES = 100_000


def read_source(path: str | Path) -> str:
    """Read the text of a rule's file."""
    return read_text(path, "the rule", MAX_BYTES)


@cache
def wire_name(source: str) -> str:
    """Name the rule's module, for the host and for a board. The name fits one frame."""
    return f"rule_{_hash(source)[:20]}"


def filename_of(source: str) -> str:
    """Return what tracebacks and numba's errors call the source."""
    return f"<{wire_name(source)}>"


def passed_fact(source: str) -> str:
    """Word the fact that `trust` keeps once this source has passed the checks."""
    return f"rule {_hash(source)} passed version {CHECKER_VERSION} of the checks"


def has_passed(source: str) -> bool:
    """Tell whether this source has passed the current checks on this computer."""
    return trust.knows(passed_fact(source))


def note_passed(source: str) -> None:
    """Remember that this source has passed the checks."""
    trust.remember(passed_fact(source))


def _hash(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()
