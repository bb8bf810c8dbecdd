"""A run log as CSV. The long parts are formatted a line at a time, not a cell at a time."""

import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cache, partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO

from lexibot.errors import BadInput
from lexibot.games.rounds import FIXED_POINT_COLUMNS, OPTIONAL_COLUMNS, ROBOT_COLUMNS, Round
from lexibot.runlog.reader import RunLog
from lexibot.runlog.rows import Fault
from lexibot.settings.declarations import unknown
from lexibot.util.csvfile import csv_line, write_csv
from lexibot.util.files import noting_inputs
from lexibot.util.outputs import CSV, EDGES, PYTHON, Output
from lexicore.fixed import NONE, ONE

TABLE_COLUMNS = ("robot", "name", "row", "column", "entry", "value")
_LINES_A_WRITE = 1000

Out = IO[str]


def _exchanges(log: RunLog, out: Out) -> None:
    """Write the exchanges, formatted by SQLite: that is twice as fast as doing it here."""
    kinds = log.experiment.exchange_type.__annotations__
    columns = log.columns("exchanges")
    cells = ", ".join(
        _cell(name, kind) if columns[name] == name else "NULL" for name, kind in kinds.items()
    )
    roles = [name for name in kinds if name in ROBOT_COLUMNS]
    line = f"printf('{','.join(['%s'] * len(kinds))}', {cells})"
    query = f"SELECT {', '.join([line, *roles])} FROM exchanges ORDER BY rowid"
    rows = log.checked("exchanges").execute(query)
    names = _name_cells(log)
    lines = (",".join([row[0], *[names[place] for place in row[1:]]]) + "\n" for row in rows)
    _write(out, (*kinds, *(f"{role}_name" for role in roles)), lines)


def _cell(column: str, kind: type) -> str:
    if column in FIXED_POINT_COLUMNS:
        return f"rtrim(rtrim(printf('%.6f', {column} / {ONE}.0), '0'), '.')"
    if column in OPTIONAL_COLUMNS:
        return f"nullif({column}, {NONE})"
    return f"printf('%.6f', {column})" if kind is float else column


def _tables(log: RunLog, out: Out) -> None:
    tables = zip(_name_cells(log), log.final_cells(), log.experiment.shapes, strict=True)
    lines = (
        f"{place},{name},{at // columns},{at % columns},{entry},{_value(entry)}\n"
        for place, (name, cells, (_, columns)) in enumerate(tables)
        for at, entry in enumerate(cells)
    )
    _write(out, TABLE_COLUMNS, lines)


@cache
def _value(fixed: int) -> str:
    return f"{fixed / ONE:.6f}".rstrip("0").removesuffix(".")


def _name_cells(log: RunLog) -> list[str]:
    """The robots' names, quoted for CSV and kept from running as formulas."""
    return [csv_line([member.name])[:-1] for member in log.robots]


def _write(out: Out, header: tuple[str, ...], lines: Iterator[str]) -> None:
    out.write(",".join(header) + "\n")
    while batch := "".join(islice(lines, _LINES_A_WRITE)):
        out.write(batch)


def _links(log: RunLog, out: Out) -> None:
    """Write the links as a file of edges for --topology."""
    if log.experiment.links is None:
        raise BadInput(f"in {log.path} every robot can talk to every other, so it lists no links")
    out.writelines(f"{first} {second}\n" for first, second in log.experiment.links)


def _rule(log: RunLog, out: Out, name: str = "") -> None:
    """Write the source of a user's rule. Where the team had several, `name` says which."""
    sources = {part.name: part.rule.source for part in log.experiment.parts if part.rule.source}
    if not sources:
        raise BadInput(f"the rule of {log.path} is built in, so the log holds no source")
    if name not in sources and (name or len(sources) > 1):
        choices = " or ".join(f"rule:{other}" for other in sources)
        raise BadInput(f"choose one of the rules that {log.path} holds, with --what {choices}")
    out.write(sources[name or next(iter(sources))])


_PARTS: dict[str, Callable[[RunLog, Out], None]] = {
    "exchanges": _exchanges,
    "rounds": lambda log, out: write_csv(out, Round._fields, log.rounds()),
    "tables": _tables,
    "faults": lambda log, out: write_csv(out, Fault._fields, log.faults()),
    "links": _links,
    "rule": _rule,
}


def export(
    log: str | PathLike[str], out: str | Path | None = None, what: str = "exchanges"
) -> None:
    """Write the log's exchanges, rounds, tables or faults as CSV; by default to stdout.

    "links" writes the topology as a file of edges, and "rule" the source of a user's rule.
    Of a mixed team's files, "rule:NAME.py" chooses one.
    """
    write = _PARTS.get(what)
    if what.startswith("rule:"):
        what, write = "rule", partial(_rule, name=what.removeprefix("rule:"))
    if write is None:
        raise unknown("a part of a log", what, _PARTS)
    format = {"links": EDGES, "rule": PYTHON}.get(what, CSV)
    with (
        noting_inputs(),
        RunLog(log) as stored,
        Output(out, format).text() if out else nullcontext(sys.stdout) as file,
    ):
        stored.remark_if_unfinished()
        write(stored, file)
