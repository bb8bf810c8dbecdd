"""What this computer remembers: its robots, and the code and devices that its user has chosen.

A log or a store may come from anyone. So the code, ports and addresses that it names are used only
if this record shows that the user has named them here too. Each fact is an empty file, so that no
lock is needed.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import platformdirs

from lexibot.errors import BadInput

_FOR_THIS_PROCESS: set[str] = set()


def knows(fact: str) -> bool:
    with suppress(OSError):
        return fact in _FOR_THIS_PROCESS or _file(fact).exists()
    return False


def require(fact: str, what: str, remedy: str) -> None:
    """Refuse something that a stored file names, unless the user has chosen it here before."""
    if not knows(fact):
        raise BadInput(f"{what} that you have not used on this computer;\n{remedy}")


def remember(fact: str) -> None:
    try:
        _file(fact).parent.mkdir(parents=True, exist_ok=True)
        _file(fact).touch()
    except OSError:  # a read-only home costs only the question again next time
        assume(fact)


def assume(fact: str) -> None:
    """Like `remember`, until this process ends."""
    _FOR_THIS_PROCESS.add(fact)


def forget(fact: str) -> None:
    _FOR_THIS_PROCESS.discard(fact)
    if knows(fact):
        _file(fact).unlink()


def _file(fact: str) -> Path:
    name = hashlib.sha256(fact.encode()).hexdigest()[:16]
    return platformdirs.user_data_path("lexibot") / "ledger-v1" / name
