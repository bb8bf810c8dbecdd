"""A run log as CSV."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from lexibot.csvfile import write_csv
from lexibot.runlog.reader import RunLog
from lexibot.runlog.rows import Fault, LexiconExchange, OnewayExchange, Round
from lexibot.validation import unknown
from lexicore.fixed import NONE, ONE

Sheet = tuple[Sequence[str], Iterable[Iterable[Any]]]


def _exchanges(log: RunLog) -> Sheet:
    rows: Iterable[Any] = log.exchanges()
    if log.experiment.settings.game == "oneway":
        return OnewayExchange._fields, (
            (*row[:-3], _reward(row.reward), *_timing(row)) for row in rows
        )
    names = [member.name for member in log.robots]
    return (*LexiconExchange._fields, "speaker_name", "listener_name"), (
        (
            *row[:-3],
            None if row.guess == NONE else row.guess,
            *_timing(row),
            names[row.speaker],
            names[row.listener],
        )
        for row in rows
    )


def _reward(fixed: int) -> float:
    return round(fixed / ONE, 5) if fixed % ONE else fixed // ONE


def _timing(row: LexiconExchange | OnewayExchange) -> tuple[str, str]:
    return f"{row.time:.6f}", f"{row.latency:.6f}"


def _tables(log: RunLog) -> Sheet:
    tables = zip(log.robots, log.final_cells(), log.experiment.shapes, strict=True)
    return ("robot", "name", "row", "column", "entry", "value"), (
        (place, member.name, *divmod(at, columns), entry, round(entry / ONE, 6))
        for place, (member, cells, (_, columns)) in enumerate(tables)
        for at, entry in enumerate(cells)
    )


SHEETS: dict[str, Callable[[RunLog], Sheet]] = {
    "exchanges": _exchanges,
    "rounds": lambda log: (Round._fields, log.rounds()),
    "tables": _tables,
    "faults": lambda log: (Fault._fields, log.faults()),
}


def export(log: str | Path, out: str | Path | None = None, what: str = "exchanges") -> None:
    """Write the log's exchanges, rounds, tables or faults as CSV; by default to stdout."""
    if what not in SHEETS:
        raise unknown("a part of a log", what, SHEETS)
    with RunLog(log) as stored:
        write_csv(out, *SHEETS[what](stored))
