"""Reads a run log, finished or still in progress."""

import sqlite3
import warnings
from array import array
from collections.abc import Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec

from lexibot.errors import BadInput, Mismatch, Notice
from lexibot.games.experiment import Experiment
from lexibot.games.rounds import Exchange, Round
from lexibot.measures.outcome import Outcome
from lexibot.runlog.checksums import check_table
from lexibot.runlog.migrations import experiment_from
from lexibot.runlog.rows import Fault, FaultKind, Participant
from lexibot.runlog.schema import RUN_LOG, SWARM_RECORD, TABLES, measure_versions, row_types
from lexibot.settings.where import Where
from lexibot.util.database import OtherKind, Reader, check_structure, value_of
from lexibot.util.files import note_input
from lexibot.util.text import counted
from lexicore.fixed import NONE

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_BLANKS = {int: NONE, float: NONE}


class NotARun(BadInput):
    """A swarm's record was given in place of a run log."""


class RunLog:
    """Shows a log as it was when opened. Each table is checked for damage before its first use."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = path = Path(path)
        note_input(path)
        if path.is_dir():
            raise BadInput(f"{path} is a folder, not a run log; name one run's .sqlite file")
        if not path.is_file():
            raise BadInput(f"there is no run log at {path}")
        try:
            self._file = Reader(path, RUN_LOG)
        except OtherKind as error:
            if error.application_id != SWARM_RECORD.application_id:
                raise
            raise NotARun(
                f"{path} records only a swarm's words. Timing decided its acts, so nothing can"
                " replay or continue it; `report` and `export` read it"
            ) from None
        self._checked: set[str] = set()
        self.format = self._file.format

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        if isinstance(error, Mismatch):
            raise Mismatch(f"{self.path} {error}") from None
        # Format 1 has no checksums to find damage sooner.
        if isinstance(error, sqlite3.DatabaseError | UnicodeDecodeError):
            with RUN_LOG.reporting(self.path):
                raise error

    def close(self) -> None:
        self._file.close()

    @property
    def database(self) -> sqlite3.Connection:
        """For plain SQL on any table."""
        return self.checked(*TABLES)

    def checked(self, *tables: str) -> sqlite3.Connection:
        """Return the database, once these tables are known to be as they were written."""
        connection = self._file.connection
        for table in (table for table in tables if table not in self._checked):
            with RUN_LOG.reporting(self.path):
                if table != "exchanges" or not self._file.is_sealed():  # the one long table
                    check_structure(connection, table)
                    if self.format > 1:
                        check_table(connection, table)
            self._checked.add(table)
        return connection

    @cached_property
    def experiment(self) -> Experiment:
        with RUN_LOG.reporting(self.path):
            experiment = experiment_from(self.meta("experiment"))
            if self.format == 1:  # damage may have left other settings that are valid
                query = "SELECT length(cells) / 2 FROM history WHERE rounds = 0 ORDER BY robot"
                sizes = [size for (size,) in self.checked("history").execute(query)]
                if sizes != [rows * columns for rows, columns in experiment.shapes]:
                    raise RUN_LOG.damaged(self.path, "its tables do not fit its settings")
        return experiment

    @cached_property
    def where(self) -> Where:
        with RUN_LOG.reporting(self.path):
            return msgspec.convert(self.meta("where"), Where)

    @cached_property
    def outcome(self) -> Outcome | None:
        """The run's result; None until it has ended."""
        with RUN_LOG.reporting(self.path):
            outcome: Outcome | None = msgspec.convert(self.meta("outcome"), Outcome | None)
        return outcome

    @cached_property
    def robots(self) -> list[Participant]:
        query = "SELECT name, address, about FROM robots ORDER BY robot"
        with RUN_LOG.reporting(self.path):
            rows = self.checked("robots").execute(query)
            return [
                Participant(name, place, msgspec.json.decode(about)) for name, place, about in rows
            ]

    @property
    def names(self) -> list[str]:
        """Each robot's own name."""
        return [robot.name for robot in self.robots]

    @property
    def shown_names(self) -> list[str]:
        """What to call each robot before the user, whose file may have labelled it."""
        return self.experiment.called(self.names)

    @cached_property
    def redefined(self) -> set[str]:
        """The results that would be scored in another way today."""
        then = self.meta("measures") or {}
        now = measure_versions(self.experiment)
        return {name for name in now if now[name] != then.get(name, 1)}

    @property
    def rounds_played(self) -> int:
        return self.count("rounds")

    def count(self, table: str) -> int:
        """Count a table's rows. They are only ever appended, so the last one's number tells."""
        return value_of(self.checked(table), f"SELECT max(rowid) FROM {table}") or 0

    def meta(self, key: str) -> Any:
        """Read an entry of the table `meta`, such as "versions", or "started" in Unix time."""
        with RUN_LOG.reporting(self.path):
            text = value_of(self.checked("meta"), "SELECT value FROM meta WHERE key = ?", key)
            return msgspec.json.decode(text or "null")

    def exchanges(self, start: int = 0) -> Iterator[Exchange]:
        return map(self.experiment.exchange_type._make, self.rows("exchanges", start))

    def rounds(self, start: int = 0) -> Iterator[Round]:
        return map(Round._make, self.rows("rounds", start))

    def faults(self) -> Iterator[Fault]:
        faults = map(Fault._make, self.rows("faults"))
        return (fault._replace(kind=self.fault_kind(fault.kind)) for fault in faults)

    def fault_kind(self, stored: str) -> FaultKind:
        try:
            return FaultKind(stored)
        except ValueError:
            cause = f"{stored!r} is no kind of fault, unless a later Lexibot wrote it"
            raise RUN_LOG.damaged(self.path, cause) from None

    def columns(self, table: str) -> dict[str, str]:
        """Today's columns of the exchanges, rounds or faults, each with the SQL that reads it.

        One that came after the log was written is empty, which for a number is NONE.
        """
        held = self.checked(table).execute(f"SELECT * FROM {table} LIMIT 0").description
        names = {name for name, *_ in held}
        kinds = row_types(self.experiment)[table].__annotations__
        return {n: n if n in names else repr(_BLANKS.get(kind, "")) for n, kind in kinds.items()}

    def rows(self, table: str, start: int = 0) -> Iterator[tuple[Any, ...]]:
        """The `columns` of every row from the `start`th on, in order."""
        columns = ", ".join(self.columns(table).values())
        query = f"SELECT {columns} FROM {table} ORDER BY rowid LIMIT -1 OFFSET ?"
        return self.checked(table).execute(query, [start])

    def cells_after(self, rounds: int) -> "list[array[int]]":
        """Each robot's table, row by row, after so many rounds."""
        query = "SELECT cells FROM history WHERE robot = ? AND rounds <= ? ORDER BY rounds DESC"
        history = self.checked("history")
        return [array("h", value_of(history, query, p, rounds)) for p in range(len(self.robots))]

    def final_cells(self) -> "list[array[int]]":
        """Each robot's table as read back from it; of an unfinished run, after its last round."""
        rows = self.checked("final_tables").execute("SELECT cells FROM final_tables ORDER BY robot")
        return [array("h", cells) for (cells,) in rows] or self.cells_after(2**62)

    def tables_to_start_from(self) -> "list[array[int]]":
        """The `final_cells`, for another run. Those of an unfinished one never pass unremarked."""
        if self.outcome is None and not self.rounds_played:
            raise BadInput(
                f"{self.path} holds no round, so its tables have learnt nothing; if it is a copy"
                f" of a killed run's log, copy {self.path.name}-wal with it"
            )
        self.remark_if_unfinished()
        return self.final_cells()

    def remark_if_unfinished(self) -> None:
        if self.outcome is None:
            rounds = counted(self.rounds_played, self.experiment.round_noun)
            warnings.warn(f"{self.path} has not ended; it holds {rounds}", Notice, stacklevel=2)

    def tables(self, rounds: int | None = None) -> "list[NDArray[np.int16]]":
        """Each robot's table, with 1.0 = 32767: at the end, or after so many rounds."""
        import numpy as np

        cells = self.final_cells() if rounds is None else self.cells_after(rounds)
        return [np.array(c).reshape(s) for c, s in zip(cells, self.experiment.shapes, strict=True)]
