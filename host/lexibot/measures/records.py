"""A run's result as a numpy record, and records as statistics or CSV. Needs no compiler."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

import lexicore.games.lexicon
import lexicore.games.oneway
from lexibot.measures.statistics import median_interval, share_interval
from lexibot.util.csvfile import csv_line

Records = NDArray[np.void]

NEVER = -1  # in a column whose name ends in _at
_EXTRAS = {
    "lexicon": lexicore.games.lexicon.LexiconGame.EXTRAS,
    "oneway": lexicore.games.oneway.OnewayGame.EXTRAS,
}
_LINES_A_WRITE = 10_000


def record_type(game: str) -> np.dtype[np.void]:
    return np.dtype(
        [("seed", "<i4"), ("solved", "?"), ("exchanges", "<i8"), ("solved_at", "<i8")]
        + [("digest", "S16"), ("rounds", "<i4"), ("efficiency", "<f8")]
        + [(name, "<i8") for name in _EXTRAS[game]]
    )


def field_names(game: str) -> tuple[str, ...]:
    return record_type(game).names or ()


def column(records: Records, name: str) -> NDArray[Any]:
    return records[name].astype(str) if name == "digest" else records[name]


def statistics(batches: Iterable[Records]) -> dict[str, Any]:
    """Empty if there is no run. The result does not depend on how the runs are batched."""
    kept = [
        (batch["solved_at"][batch["solved"]], batch["efficiency"].copy(), batch["exchanges"].sum())
        for batch in batches
    ]
    if not kept:
        return {}
    times, efficiencies, exchanges = zip(*kept, strict=True)
    solved_at, efficiency = np.sort(np.concatenate(times)), np.concatenate(efficiencies)
    runs, solved = len(efficiency), len(solved_at)
    return {
        "runs": runs,
        "success_rate": solved / runs,
        "success_interval": share_interval(solved, runs),
        "median_solved_at": float(np.median(solved_at)) if solved else None,
        "median_interval": median_interval(solved_at) if solved else None,
        "mean_efficiency": float(efficiency.mean()),
        "exchanges": int(sum(exchanges)),
    }


def csv_lines(records: Records, constants: Iterable[Any], prefix: str = "") -> Iterator[str]:
    """Each record, then the constants: quoted once, since they are most of every line."""
    names = records.dtype.names or ()
    ending = "," + csv_line(constants)
    line = prefix.encode() + b",".join(_placeholder(records.dtype[name]) for name in names) + b"\n"
    for start in range(0, len(records), _LINES_A_WRITE):
        part = records[start : start + _LINES_A_WRITE]
        rows = zip(*(part[name].tolist() for name in names), strict=True)
        text = b"".join(map(line.__mod__, rows)).decode()
        # A count is never negative otherwise.
        yield text.replace(f",{NEVER}", ",").replace("\n", ending)


def _placeholder(kind: np.dtype[Any]) -> bytes:
    return {"S": b"%s", "f": b"%r"}.get(kind.kind, b"%d")
