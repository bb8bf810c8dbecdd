"""The source of a user's rule: its name, and the record of those that passed the checks."""

import hashlib
from functools import cache
from pathlib import Path

from lexibot.util import trust
from lexibot.util.files import read_text

CHECKER_VERSION = 3  # raise it when a rule that passed before might now fail
MAX_BYTES = 100_000


def read_source(path: str | Path) -> str:
    return read_text(path, "the rule", MAX_BYTES)


@cache
def wire_name(source: str) -> str:
    """The module's name, on the host and on a board. It fits one frame."""
    return f"rule_{_hash(source)[:20]}"


def filename_of(source: str) -> str:
    """What tracebacks and numba's errors call the source."""
    return f"<{wire_name(source)}>"


def passed_fact(source: str) -> str:
    return f"rule {_hash(source)} passed version {CHECKER_VERSION} of the checks"


def has_passed(source: str) -> bool:
    return trust.knows(passed_fact(source))


def note_passed(source: str) -> None:
    trust.remember(passed_fact(source))


def _hash(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()
