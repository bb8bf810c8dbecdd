"""What this computer remembers: its robots, and what its user has named for a run.

An empty file a fact, so nothing needs a lock.
"""

import hashlib
import warnings
from pathlib import Path

import platformdirs

from lexibot.errors import Notice


def knows(fact: str) -> bool:
    return _file(fact).exists()


def remember(fact: str) -> None:
    try:
        _file(fact).parent.mkdir(parents=True, exist_ok=True)
        _file(fact).touch()
    except OSError as error:
        warnings.warn(f"cannot keep a note for next time: {error}", Notice, stacklevel=1)


def forget(fact: str) -> None:
    if knows(fact):
        _file(fact).unlink()


def _file(fact: str) -> Path:
    name = hashlib.sha256(fact.encode()).hexdigest()[:16]
    return platformdirs.user_data_path("lexibot") / "ledger-v1" / name
