"""The log's tables, and the marks by which a file is known for a log."""

from typing import Any

from lexibot.games.experiment import Experiment
from lexibot.games.rounds import Round
from lexibot.runlog.rows import Fault, FaultKind
from lexibot.util.database import FileKind
from lexibot.worlds import LiveWorldSpec
from lexibot.worlds.live import SCORING_VERSION

RUN_LOG = FileKind("a run log", 0x4C584254, 2, "use a copy, or play the run again")  # "LXBT"
SWARM_RECORD = FileKind("a swarm's record", 0x4C584852, 1, "use a copy")  # "LXHR"; see record.py

# Those that have a row in `checksums`. A checkpoint carries its own.
TABLES = (
    *("meta", "robots", "exchanges", "rounds", "faults"),
    *("latencies", "history", "final_tables", "noted_steps"),
)

_SQL_TYPES = {int: "INTEGER", float: "REAL", str: "TEXT", FaultKind: "TEXT"}


def row_types(experiment: Experiment) -> dict[str, Any]:
    """The tables whose columns are the fields of a named tuple."""
    return {"exchanges": experiment.exchange_type, "rounds": Round, "faults": Fault}


def measure_versions(experiment: Experiment) -> dict[str, int]:
    """How a run is scored today, by the names of its results."""
    versions = {"solved": 1} | {measure.name: measure.version for measure in experiment.measures}
    if isinstance(experiment.world, LiveWorldSpec):
        for name in ("solved", "solved_at", "efficiency"):
            versions[name] += SCORING_VERSION - 1
    return versions


def schema(experiment: Experiment) -> str:
    typed = "".join(
        f"CREATE TABLE {table} ({_columns(row)});" for table, row in row_types(experiment).items()
    )
    return f"""
        CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT);  -- JSON
        CREATE TABLE robots (robot INTEGER PRIMARY KEY, name TEXT, address TEXT, about TEXT);
        {typed}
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
        CREATE TABLE checksums (name TEXT PRIMARY KEY, checksum INTEGER) WITHOUT ROWID;
    """


def _columns(row: Any) -> str:
    return ", ".join(f"{name} {_SQL_TYPES[kind]}" for name, kind in row.__annotations__.items())
