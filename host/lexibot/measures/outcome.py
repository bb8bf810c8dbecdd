"""The result of one run."""

import hashlib
from dataclasses import dataclass
from typing import Any


def digest_of(tables_and_generators: bytes) -> str:
    """Names the end of a run. Tables alone would not: a settled 4x4 team has one of only 24."""
    return hashlib.sha256(tables_and_generators).hexdigest()[:16]


@dataclass(frozen=True)
class Outcome:
    seed: int
    solved: bool
    exchanges: int
    solved_at: int | None
    digest: str
    rounds: int  # in `oneway`, trials
    efficiency: float
    extras: dict[str, int | None]  # lexicon: agreed_at, kept; oneway: goals, capped

    def summary(self) -> dict[str, Any]:
        values = dict(vars(self))
        return values | values.pop("extras")  # type: ignore[no-any-return]
