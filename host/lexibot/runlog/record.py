"""A swarm's record: its language over time, as a listener heard it."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from lexibot.radio.heard import Event, Heard, Vocabulary, judge
from lexibot.runlog.reader import NotARun, RunLog
from lexibot.runlog.schema import SWARM_RECORD
from lexibot.settings.declarations import unknown
from lexibot.util.csvfile import write_csv
from lexibot.util.database import Reader, check_structure, checksum
from lexibot.util.extras import require
from lexibot.util.outputs import CSV, text_output
from lexicore.fixed import NONE

if TYPE_CHECKING:
    import pandas as pd

SCHEMA = """
    -- One row: `About` as JSON, and a CRC-32 of it and of the two tables below
    CREATE TABLE about (json TEXT, checksum INTEGER);
    -- The team, whenever a robot changed
    CREATE TABLE moments (seconds REAL, robots INTEGER, settled INTEGER, efficiency REAL,
        agreed INTEGER);
    -- A robot after each of its changes; `says` and `understands` are JSON lists
    CREATE TABLE changes (seconds REAL, robot TEXT, event TEXT, settled INTEGER, problem TEXT,
        says TEXT, understands TEXT);
"""
TABLES = ("moments", "changes")


@dataclass(eq=False, kw_only=True)
class About:
    """What a record says of itself."""

    lexibot: str  # the version that wrote it
    settings: dict[str, Any]  # of the game; known only if `swarm` made the record
    started: float = 0  # in Unix time
    meanings: list[str] = field(default_factory=list)
    signals: int = 0
    seconds: float = 0  # for which it listened
    grain: float = 0  # seconds; changes within such a stretch may have been merged
    ended: bool = False  # not while it is being written, or if its writer was killed


class Moment(NamedTuple):
    """The team, from this time until the next moment."""

    seconds: float
    robots: int  # in range
    settled: int
    efficiency: float
    agreed: bool


class Change(NamedTuple):
    """What happened to a robot, and its words from then on. One that has left has none."""

    seconds: float
    robot: str
    event: Event
    words: Vocabulary


@dataclass(eq=False, kw_only=True)
class SwarmRecord(About):
    """A swarm's record in memory."""

    path: Path
    moments: list[Moment] = field(repr=False)
    changes: list[Change] = field(repr=False)

    @property
    def robots(self) -> list[str]:
        """Every robot that was heard, in the order in which they joined."""
        return list(dict.fromkeys(change.robot for change in self.changes))

    @property
    def agreed_at(self) -> float | None:
        """The second at which the team first agreed; None if it never did."""
        return next((moment.seconds for moment in self.moments if moment.agreed), None)

    def at(self, seconds: float) -> Heard:
        """The team as it was heard at that time."""
        last = {change.robot: change for change in self.changes if change.seconds <= seconds}
        return judge({name: c.words for name, c in last.items() if c.event != "left"}, seconds, {})

    def table(self, what: str) -> tuple[tuple[str, ...], Iterator[tuple[Any, ...]]]:
        """The heading and the rows of the words, readings, moments or events."""
        if what not in _PARTS:
            raise unknown("a part of a swarm's record", what, _PARTS)
        heading, rows = _PARTS[what]
        return heading, rows(self)

    def frame(self, what: str = "words") -> "pd.DataFrame":
        """The words, readings, moments or events, for pandas."""
        heading, rows = self.table(what)
        frame: pd.DataFrame = require("pandas", "pandas").DataFrame(rows, columns=heading)
        return frame


def _words(record: SwarmRecord) -> Iterator[tuple[Any, ...]]:
    for seconds, robot, _, words in record.changes:
        for meaning, signal in enumerate(words.says or [NONE] * len(record.meanings)):
            yield seconds, robot, meaning, record.meanings[meaning], _choice(signal)


def _readings(record: SwarmRecord) -> Iterator[tuple[Any, ...]]:
    for seconds, robot, _, words in record.changes:
        for signal, meaning in enumerate(words.understands or [NONE] * record.signals):
            yield seconds, robot, signal, _choice(meaning)


def _events(record: SwarmRecord) -> Iterator[tuple[Any, ...]]:
    return ((*change[:3], change.words.settled, change.words.problem) for change in record.changes)


def _choice(choice: int) -> int | None:
    return None if choice == NONE else choice


_PARTS: dict[str, tuple[tuple[str, ...], Callable[[SwarmRecord], Iterator[tuple[Any, ...]]]]] = {
    "words": (("seconds", "robot", "meaning", "meaning_name", "signal"), _words),
    "readings": (("seconds", "robot", "signal", "meaning"), _readings),
    "moments": (Moment._fields, lambda record: iter(record.moments)),
    "events": (("seconds", "robot", "event", "settled", "problem"), _events),
}


def is_record(path: Path) -> bool:
    """Tell a swarm's record from a run log. Any other file is refused."""
    try:
        RunLog(path).close()
    except NotARun:
        return True
    return False


def export_record(path: Path, out: str | Path | None, what: str) -> None:
    """Write a part of a record as CSV; by default to stdout."""
    heading, rows = read_record(path).table(what)
    with text_output(out, CSV) as file:
        write_csv(file, heading, rows)


def read_record(path: Path) -> SwarmRecord:
    """Read a record whole, even while it is being written. Its size is bounded."""
    with closing(Reader(path, SWARM_RECORD)) as file, SWARM_RECORD.reporting(path):
        check_structure(file.connection)
        abouts, moments, changes = (rows_of(file.connection, t) for t in ("about", *TABLES))
        text = abouts[0][0] if abouts else ""
        if abouts != [(text, checksum([text, checksum(moments), checksum(changes)]))]:
            raise SWARM_RECORD.damaged(path, "its rows do not match their checksum")
        about = msgspec.json.decode(text, type=About)

    def change(row: tuple[Any, ...]) -> Change:
        seconds, robot, event, settled, problem, *choices = row
        says, understands = map(msgspec.json.decode, choices)
        settled = None if settled is None else bool(settled)
        return Change(
            seconds, robot, event, Vocabulary(says, understands, about.meanings, settled, problem)
        )

    return SwarmRecord(
        path=path,
        **vars(about),
        moments=[Moment._make([*row[:-1], bool(row[-1])]) for row in moments],
        changes=[*map(change, changes)],
    )


def rows_of(connection: sqlite3.Connection, table: str) -> list[Any]:
    return connection.execute(f"SELECT * FROM {table} ORDER BY rowid").fetchall()
