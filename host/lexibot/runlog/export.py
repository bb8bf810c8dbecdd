"""A log or a study as CSV. The long parts are formatted a line at a time, not a cell at a time."""

import re
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cache
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO

from lexibot.errors import BadInput
from lexibot.games.experiment import Experiment
from lexibot.games.lexicon import LexiconExperiment
from lexibot.games.rounds import FIXED_POINT_COLUMNS, OPTIONAL_COLUMNS, ROBOT_COLUMNS
from lexibot.runlog.reader import RunLog
from lexibot.runlog.record import export_record, is_record
from lexibot.runlog.schema import row_types
from lexibot.runlog.study_folder import StudyFolder, study_at
from lexibot.settings.declarations import unknown
from lexibot.util.csvfile import csv_line
from lexibot.util.files import noting_inputs
from lexibot.util.outputs import CSV, EDGES, PYTHON, text_output
from lexibot.worlds.encounters import Meeting
from lexibot.worlds.topology import ARENA
from lexicore.fixed import NONE, ONE

TABLE_COLUMNS = ("robot", "name", "row", "column", "entry", "value")
_COLUMNS = {
    "tables": TABLE_COLUMNS,
    "contacts": ("time", "source", "target"),
    "positions": ("round", "robot", "x", "y"),
}
_LINES_A_WRITE = 1000


def _exchanges(log: RunLog) -> Iterator[str]:
    """List the exchanges, formatted by SQLite: that is twice as fast as doing it here."""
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
    return (",".join([row[0], *[names[place] for place in row[1:]]]) + "\n" for row in rows)


def _cell(column: str, kind: type) -> str:
    if column in FIXED_POINT_COLUMNS:
        return f"rtrim(rtrim(printf('%.6f', {column} / {ONE}.0), '0'), '.')"
    if column in OPTIONAL_COLUMNS:
        return f"nullif({column}, {NONE})"
    return f"printf('%.6f', {column})" if kind is float else column


def _tables(log: RunLog) -> Iterator[str]:
    tables = zip(_name_cells(log), log.final_cells(), log.experiment.shapes, strict=True)
    return (
        f"{place},{name},{at // columns},{at % columns},{entry},{_value(entry)}\n"
        for place, (name, cells, (_, columns)) in enumerate(tables)
        for at, entry in enumerate(cells)
    )


@cache
def _value(fixed: int) -> str:
    return f"{fixed / ONE:.6f}".rstrip("0").removesuffix(".")


def _name_cells(log: RunLog) -> list[str]:
    """The robots' names, quoted for CSV and kept from running as formulas."""
    return [csv_line([name])[:-1] for name in log.shown_names]


def _contacts(log: RunLog) -> Iterator[str]:
    """Spell who could talk in each round, as recorded contacts for --topology."""
    names = [csv_line([label])[:-1] for label in log.experiment.labels or range(len(log.robots))]
    return (
        f"{at},{pair}\n"
        for at, met in enumerate(_meetings(log))
        for pair in [f"{names[first]},{names[second]}" for first, second in met.links] or [","]
    )


def _positions(log: RunLog) -> Iterator[str]:
    if getattr(log.experiment.settings, "topology", None) != ARENA:
        raise BadInput(f"{log.path} is no run in the arena, so its robots have no positions")
    return (
        f"{at},{robot},{x:.5f},{y:.5f}\n"
        for at, met in enumerate(_meetings(log))
        for robot, (x, y) in enumerate(met.positions)
    )


def _meetings(log: RunLog) -> Iterator[Meeting]:
    if not isinstance(log.experiment, LexiconExperiment):
        raise BadInput(f"{log.path} is no run of lexicon, so its robots have no contacts")
    return islice(log.experiment.encounters(), log.rounds_played)


def _header(experiment: Experiment, what: str) -> tuple[str, ...]:
    columns = _COLUMNS.get(what) or row_types(experiment)[what]._fields
    return (*columns, *(f"{name}_name" for name in columns if name in ROBOT_COLUMNS))


def _write(out: IO[str], lines: Iterator[str], prefix: str = "") -> None:
    while batch := list(islice(lines, _LINES_A_WRITE)):
        out.write(prefix + prefix.join(batch))


def _links(experiment: Experiment, path: Path) -> str:
    """Spell the links as a file of edges for --topology."""
    if experiment.links is None:
        raise BadInput(f"in {path} any two robots may talk, so it lists no links; try contacts")
    numbers = [str(robot) for robot in range(experiment.robots)]
    names = [_quoted(label) for label in experiment.labels] or numbers
    heading = "" if names == numbers else "source target\n"  # or "4 6" might be read as counts
    return heading + "".join(f"{names[one]} {names[other]}\n" for one, other in experiment.links)


def _quoted(label: str) -> str:
    """Quote a label that might hold a separator, or the sign of a comment."""
    return label if re.fullmatch(r"[\w.-]+", label) else '"' + label.replace('"', '""') + '"'


def _rule(experiment: Experiment, path: Path, name: str) -> str:
    """Find the source of a user's rule. Where the team had several, `name` says which."""
    sources = {part.name: part.rule.source for part in experiment.parts if part.rule.source}
    if not sources:
        raise BadInput(f"the rule of {path} is built in, so the log holds no source")
    if name not in sources and (name or len(sources) > 1):
        choices = " or ".join(f"rule:{other}" for other in sources)
        raise BadInput(f"choose one of the rules that {path} holds, with --what {choices}")
    return sources[name or next(iter(sources))]


_TABLES: dict[str, Callable[[RunLog], Iterator[str]]] = {
    "exchanges": _exchanges,
    "rounds": lambda log: map(csv_line, log.rounds()),
    "tables": _tables,
    "faults": lambda log: map(csv_line, log.faults()),
    "contacts": _contacts,
    "positions": _positions,
}
_TEXTS = {"links": EDGES, "rule": PYTHON}  # the same for all the runs of a study


def export(
    log: str | PathLike[str], out: str | Path | None = None, what: str | None = None
) -> None:
    """Write the log's exchanges, rounds, tables, faults, contacts or positions as CSV.

    Without `out`, it goes to stdout. "links" writes the topology as a file of edges, and "rule"
    the source of a user's rule. Of a mixed team's files, "rule:NAME.py" chooses one.
    For a study's folder each row begins with its run's seed, and "runs" has a row for each run.
    A swarm's record has "words", which is its default, "readings", "moments" and "events".
    """
    with noting_inputs():
        study = study_at(log)
        if not study and is_record(Path(log)):
            export_record(Path(log), out, what or "words")
            return
        what = what or "exchanges"
        what, _, name = what.partition(":") if what.startswith("rule:") else (what, "", "")
        if what not in (parts := [*_TABLES, *_TEXTS, *["runs"] * bool(study)]):
            raise unknown(f"a part of a {'study' if study else 'log'}", what, parts)
        with (
            nullcontext(study) if study else RunLog(log) as source,
            text_output(out, _TEXTS.get(what, CSV)) as file,
        ):
            source.remark_if_unfinished()
            if what == "links":
                file.write(_links(source.experiment, source.path))
            elif what == "rule":
                file.write(_rule(source.experiment, source.path, name))
            elif isinstance(source, RunLog):
                lines = _TABLES[what](source)  # which finds damage before anything is written
                file.write(csv_line(_header(source.experiment, what)))
                _write(file, lines)
            else:
                _export_study(source, file, what)


def _export_study(study: StudyFolder, out: IO[str], what: str) -> None:
    if what == "runs":
        study.write_runs(out, study.outcomes())
    else:
        out.write(csv_line(["seed", *_header(study.experiment, what)]))
        study.from_each_log(
            lambda log: _write(out, _TABLES[what](log), f"{log.experiment.settings.seed},")
        )
