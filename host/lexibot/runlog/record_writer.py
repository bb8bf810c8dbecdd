"""Writes a swarm's record, a moment to a transaction."""

import sqlite3
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import msgspec

import lexibot
from lexibot.errors import LexibotError
from lexibot.radio.heard import Heard, Vocabulary
from lexibot.runlog.names import reserve_log
from lexibot.runlog.record import SCHEMA, TABLES, About, rows_of
from lexibot.runlog.schema import SWARM_RECORD
from lexibot.util.database import Writer, as_json, checksum, drafting, value_of

MAX_CHANGES = 50_000
FINEST_GRAIN = 0.5  # seconds
_ALIKE = {"moments": "agreed", "changes": "robot, event"}  # rows that thinning may merge


class RecordWriter:
    """Stores only what changes, so a team at rest takes no room. The file appears with `add`."""

    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self._lock = reserve_log(path)
        self._about = About(lexibot=lexibot.__version__, settings=dict(settings))
        self._sums = dict.fromkeys(TABLES, 0)
        self._file: Writer | None = None

    def add(self, heard: Heard) -> None:
        """Store a moment. Once this returns, no kill can lose it."""
        if self._file:
            with self._file.transaction() as connection:
                self._store(connection, heard)
            return
        self._about.started = time.time() - heard.seconds
        with drafting(self._lock.path, SWARM_RECORD, SCHEMA) as connection:
            self._store(connection, heard)
        self._file = Writer(self._lock.path, SWARM_RECORD)

    def close(self) -> None:
        with closing(self._lock):
            if not self._file:
                return
            with (
                closing(self._file),
                suppress(LexibotError),
                self._file.transaction() as connection,
            ):
                # Ctrl-C may have undone the last moment, so only the file knows what it holds.
                self._about = msgspec.json.decode(
                    value_of(connection, "SELECT json FROM about"), type=About
                )
                self._about.ended = True
                self._sum_again(connection)
                self._seal(connection)

    def _store(self, connection: sqlite3.Connection, heard: Heard) -> None:
        about = self._about
        about.seconds = heard.seconds
        if heard.meanings:
            about.meanings = heard.meanings
            about.signals = max(words.shape[1] for words in heard.robots.values())
        for robot, event in heard.events.items():
            words = heard.robots.get(robot, Vocabulary())
            settled = None if words.settled is None else int(words.settled)
            choices = as_json(words.says), as_json(words.understands)
            self._append(
                connection, "changes", heard.seconds, robot, event, settled, words.problem, *choices
            )
        if heard.events:
            team = len(heard.robots), heard.settled, heard.efficiency, int(heard.agreed)
            self._append(connection, "moments", heard.seconds, *team)
            if _changes(connection) > MAX_CHANGES:
                self._thin(connection)
        self._seal(connection)

    def _append(self, connection: sqlite3.Connection, table: str, *row: Any) -> None:
        query = f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})"
        added = connection.execute(query, row).lastrowid
        stored = connection.execute(f"SELECT * FROM {table} WHERE rowid = ?", (added,)).fetchall()
        self._sums[table] = checksum(stored, self._sums[table])

    def _thin(self, connection: sqlite3.Connection) -> None:
        """Keep the last of each kind of row in every stretch of time, until half the room is free.

        A row holds all of a robot's words, so the team is still exact at the end of each stretch.
        """
        about = self._about
        grain = about.grain or FINEST_GRAIN
        while _changes(connection) > MAX_CHANGES // 2 and about.grain <= about.seconds:
            for table, alike in _ALIKE.items():
                ends = f"SELECT max(rowid) FROM {table} GROUP BY CAST(seconds / ? AS INT), {alike}"
                firsts = f"SELECT min(rowid) FROM {table} GROUP BY {alike}"
                connection.execute(
                    f"DELETE FROM {table} WHERE rowid NOT IN ({ends} UNION {firsts})", (grain,)
                )
            about.grain, grain = grain, 2 * grain
        self._sum_again(connection)

    def _sum_again(self, connection: sqlite3.Connection) -> None:
        self._sums = {table: checksum(rows_of(connection, table)) for table in TABLES}

    def _seal(self, connection: sqlite3.Connection) -> None:
        text = as_json(self._about)
        query = "REPLACE INTO about (rowid, json, checksum) VALUES (1, ?, ?)"
        connection.execute(query, (text, checksum([text, *self._sums.values()])))


def _changes(connection: sqlite3.Connection) -> int:
    return int(value_of(connection, "SELECT count(*) FROM changes"))
