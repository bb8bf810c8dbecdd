"""The log's tables, and the marks by which a file is known for a log."""

from typing import Any

from lexibot.games.rounds import Round
from lexibot.runlog.rows import Fault, FaultKind

APPLICATION_ID = 0x4C584254  # "LXBT"
FORMAT = 1

_SQL_TYPES = {int: "INTEGER", float: "REAL", str: "TEXT", FaultKind: "TEXT"}


def _columns(row: Any) -> str:
    return ", ".join(f"{name} {_SQL_TYPES[kind]}" for name, kind in row.__annotations__.items())


def schema(exchange_type: Any) -> str:
    return f"""
        PRAGMA application_id = {APPLICATION_ID};
        PRAGMA user_version = {FORMAT};
        CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT);  -- JSON
        CREATE TABLE robots (robot INTEGER PRIMARY KEY, name TEXT, address TEXT, about TEXT);
        CREATE TABLE exchanges ({_columns(exchange_type)});
        CREATE TABLE rounds ({_columns(Round)});
        CREATE TABLE faults ({_columns(Fault)});
        CREATE TABLE latencies (round INTEGER, robot INTEGER, requests INTEGER, seconds REAL,
            worst REAL);
        -- A robot's table after so many rounds, whenever it has changed
        CREATE TABLE history (robot INTEGER, rounds INTEGER, cells BLOB,
            PRIMARY KEY (robot, rounds));
        CREATE TABLE final_tables (robot INTEGER PRIMARY KEY, cells BLOB);
        -- In a physical world: what preceded each move of the trial in progress
        CREATE TABLE noted_steps (state INTEGER, reward INTEGER);
        -- All state after the last round, for `resume`; the game's own is robot -1
        CREATE TABLE checkpoint (robot INTEGER PRIMARY KEY, state BLOB);
    """
