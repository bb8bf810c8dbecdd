"""Sums over a log, left to SQLite so that memory does not grow with the run."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from lexibot.runlog.reader import RunLog
from lexibot.runlog.rows import FaultKind


class FaultCount(NamedTuple):
    robot: str
    kind: str
    times: int
    detail: str  # of one of them


class LinkTally(NamedTuple):
    requests: int
    seconds: float
    worst: float


def count_rows(log: RunLog, table: str) -> int:
    """Rows are only ever appended, so the last one's number is their count."""
    return log.database.execute(f"SELECT max(rowid) FROM {table}").fetchone()[0] or 0


def over_stretches(log: RunLog, table: str, sums: str, edges: Sequence[int]) -> list[Any]:
    """A row of SQL aggregates for each stretch of the table's rows between two edges."""
    query = f"SELECT {sums} FROM {table} WHERE rowid > ? AND rowid <= ?"
    return [log.database.execute(query, stretch).fetchone() for stretch in pairwise(edges)]


def count_faults(log: RunLog) -> list[FaultCount]:
    """By robot and kind, without the recoveries. Retries, which cost only time, come last."""
    query = """SELECT robot, kind, count(*), detail FROM faults
        WHERE kind NOT IN (?, ?, ?)
        GROUP BY robot, kind ORDER BY kind = ?, min(rowid)"""
    kinds = FaultKind.FOUND, FaultKind.RESUMED, FaultKind.PRINT, FaultKind.RETRY
    return [FaultCount(*row) for row in log.database.execute(query, kinds)]


def tally_links(log: RunLog) -> dict[int, LinkTally]:
    """By the robot's place, for those that have answered a request."""
    query = """SELECT robot, sum(requests), sum(seconds), max(worst) FROM latencies
        WHERE requests GROUP BY robot"""
    return {place: LinkTally(*sums) for place, *sums in log.database.execute(query)}
