import sqlite3
from contextlib import closing
from pathlib import Path

from lexibot import RunLog
from lexibot.runlog.checksums import renew_checksums

EXAMPLES = Path(__file__).parents[2] / "examples"


def written(name, text):
    Path(name).write_text(text, "utf-8", newline="")
    return name


def rows_of(log, what):
    with RunLog(log) as stored:
        return list(getattr(stored, what)())


def endings(log):
    return [played.ending for played in rows_of(log, "rounds")]


def fault_kinds(log):
    """Without retries, which a loaded machine causes."""
    return [fault.kind for fault in rows_of(log, "faults") if fault.kind != "retry"]


def tamper(log, statement):
    with closing(sqlite3.connect(log)) as database, database:
        assert database.execute(statement).rowcount
        renew_checksums(database)
