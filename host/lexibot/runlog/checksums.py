"""Each table's checksum: a CRC-32 of its definition and then of its numbered rows."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from lexibot.runlog.schema import TABLES
from lexibot.util.database import checksum, value_of

_ROWS_A_BATCH = 256
_FIRST_ROW = -(2**63)


def check_table(connection: sqlite3.Connection, table: str) -> None:
    """Raise SQLite's kind of error unless the table holds what was written to it."""
    found = _of_definition(connection, table)
    for rows in _batches(connection, table, _FIRST_ROW):
        found = checksum(rows, found)
    if found != _stored(connection, table):
        raise sqlite3.DatabaseError(f"the table {table} fails its checksum")


def renew_checksums(connection: sqlite3.Connection) -> None:
    """Make every checksum fit its table as it now is."""
    checksums = Checksums(connection)
    for table in TABLES:
        checksums.restart(table)
    checksums.extend(*TABLES)


class Checksums:
    """Keeps the checksums up to date while rows are appended."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._sums = {table: _stored(connection, table) for table in TABLES}
        self._next_rows = {
            table: value_of(connection, f"SELECT max(rowid) + 1 FROM {table}") or _FIRST_ROW
            for table in TABLES
        }

    def restart(self, table: str) -> None:
        """Forget a table's rows, as when they have been deleted."""
        self._sums[table] = _of_definition(self._connection, table)
        self._next_rows[table] = _FIRST_ROW

    def extend(self, *tables: str) -> None:
        """Take in the new rows of these tables, as SQLite gives them back."""
        for table in tables:
            for rows in _batches(self._connection, table, self._next_rows[table]):
                self._sums[table] = checksum(rows, self._sums[table])
                self._next_rows[table] = rows[-1][0] + 1
        sums = [(table, self._sums[table]) for table in tables]
        self._connection.executemany("REPLACE INTO checksums VALUES (?, ?)", sums)


def _batches(connection: sqlite3.Connection, table: str, first: int) -> Iterator[list[Any]]:
    query = f"SELECT rowid, * FROM {table} WHERE rowid >= ? ORDER BY rowid"
    cursor = connection.execute(query, (first,))
    return iter(lambda: cursor.fetchmany(_ROWS_A_BATCH), [])


def _of_definition(connection: sqlite3.Connection, table: str) -> int:
    return checksum([value_of(connection, "SELECT sql FROM sqlite_master WHERE name = ?", table)])


def _stored(connection: sqlite3.Connection, table: str) -> Any:
    return value_of(connection, "SELECT checksum FROM checksums WHERE name = ?", table)
