"""Sums over a log, left to SQLite so that memory does not grow with the run."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from lexibot.games.experiment import Standing
from lexibot.runlog.reader import RunLog
from lexibot.runlog.rows import FaultKind


class FaultCount(NamedTuple):
    robot: str
    kind: FaultKind
    times: int
    detail: str  # of one of them


class LinkTally(NamedTuple):
    requests: int
    seconds: float
    worst: float


def over_stretches(log: RunLog, table: str, sums: str, edges: Sequence[int]) -> list[Any]:
    """A row of SQL aggregates for each stretch of the table's rows between two edges."""
    query = f"SELECT {sums} FROM {table} WHERE rowid > ? AND rowid <= ?"
    return [log.checked(table).execute(query, stretch).fetchone() for stretch in pairwise(edges)]


def read_standing(log: RunLog) -> Standing:
    """Read where a run has come to. Its exchanges are searched only for a game that asks."""

    def sent() -> Iterator[tuple[int, int]]:
        query = f"SELECT DISTINCT {log.experiment.meaning_noun}, signal FROM exchanges"
        yield from log.checked("exchanges").execute(query)

    return Standing(
        log.final_cells(), log.shown_names, sent(), bool(log.outcome and log.outcome.solved)
    )


def count_faults(log: RunLog) -> list[FaultCount]:
    """Count the faults by robot and kind, without the recoveries. Retries come last."""
    query = """SELECT robot, kind, count(*), detail FROM faults
        WHERE kind NOT IN (?, ?, ?)
        GROUP BY robot, kind ORDER BY kind = ?, min(rowid)"""
    kinds = FaultKind.FOUND, FaultKind.RESUMED, FaultKind.PRINT, FaultKind.RETRY
    rows = log.checked("faults").execute(query, kinds)
    return [FaultCount(robot, log.fault_kind(kind), *rest) for robot, kind, *rest in rows]


def tally_links(log: RunLog) -> dict[int, LinkTally]:
    """Sum the requests of each robot that has answered one, by its place."""
    query = """SELECT robot, sum(requests), sum(seconds), max(worst) FROM latencies
        WHERE requests GROUP BY robot"""
    rows = log.checked("latencies").execute(query)
    return {place: LinkTally(*sums) for place, *sums in rows}
