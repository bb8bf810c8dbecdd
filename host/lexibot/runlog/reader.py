"""Reads a run log, finished or still in progress."""

import sqlite3
from array import array
from collections.abc import Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec

from lexibot.errors import BadInput
from lexibot.games.experiment import Experiment
from lexibot.games.registry import experiment_from
from lexibot.games.rounds import Exchange, Round
from lexibot.measures.outcome import Outcome
from lexibot.runlog.rows import Fault, Member
from lexibot.runlog.schema import APPLICATION_ID, FORMAT
from lexibot.settings.where import Where
from lexibot.util.files import note_input

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class RunLog:
    """Shows the log as it was when opened, however far the run has moved on since."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = path = Path(path)
        note_input(self.path)
        if self.path.is_dir():
            raise BadInput(f"{path} is a folder, not a run log; name one run's .sqlite file")
        if not self.path.is_file():
            raise BadInput(f"there is no run log at {path}")
        try:
            # Not read-only: the last connection to close folds a killed run's journal back in.
            self.database = sqlite3.connect(self.path, isolation_level=None)
            self.database.executescript("PRAGMA query_only = ON; BEGIN;")
            kind, version = (self._value(f"PRAGMA {p}") for p in ("application_id", "user_version"))
        except sqlite3.Error as error:
            raise BadInput(f"{path} cannot be read as a run log: {error}") from None
        if kind != APPLICATION_ID or version > FORMAT:
            self.close()
            if kind != APPLICATION_ID:
                raise BadInput(f"{path} is not a run log")
            raise BadInput(f"{path} has format {version}, from a later Lexibot; upgrade to read it")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        if isinstance(error, sqlite3.DatabaseError | msgspec.DecodeError):
            raise BadInput(f"{self.path} is damaged: {error}") from None

    def close(self) -> None:
        self.database.close()

    @cached_property
    def experiment(self) -> Experiment:
        return experiment_from(self.meta("experiment"))

    @cached_property
    def where(self) -> Where:
        return msgspec.convert(self.meta("where"), Where)

    @cached_property
    def outcome(self) -> Outcome | None:
        """None until the run has ended."""
        outcome: Outcome | None = msgspec.convert(self.meta("outcome"), Outcome | None)
        return outcome

    @cached_property
    def robots(self) -> list[Member]:
        rows = self.database.execute("SELECT name, address, about FROM robots ORDER BY robot")
        return [Member(name, address, msgspec.json.decode(about)) for name, address, about in rows]

    def meta(self, key: str) -> Any:
        """Also "versions", and "started" in Unix time."""
        return msgspec.json.decode(
            self._value("SELECT value FROM meta WHERE key = ?", key) or "null"
        )

    def exchanges(self) -> Iterator[Exchange]:
        return self._rows("exchanges", self.experiment.exchange_type)

    def rounds(self) -> Iterator[Round]:
        return self._rows("rounds", Round)

    def faults(self) -> Iterator[Fault]:
        return self._rows("faults", Fault)

    def cells_after(self, rounds: int) -> "list[array[int]]":
        """Each robot's table, row by row, after so many rounds."""
        query = "SELECT cells FROM history WHERE robot = ? AND rounds <= ? ORDER BY rounds DESC"
        return [array("h", self._value(query, place, rounds)) for place in range(len(self.robots))]

    def final_cells(self) -> "list[array[int]]":
        """As read back from the robots; of an unfinished run, after its last round."""
        rows = self.database.execute("SELECT cells FROM final_tables ORDER BY robot")
        return [array("h", cells) for (cells,) in rows] or self.cells_after(2**62)

    def tables(self, rounds: int | None = None) -> "list[NDArray[np.int16]]":
        """Each robot's table, with 1.0 = 32767: at the end, or after so many rounds."""
        import numpy as np

        cells = self.final_cells() if rounds is None else self.cells_after(rounds)
        return [np.array(c).reshape(s) for c, s in zip(cells, self.experiment.shapes, strict=True)]

    def _rows(self, table: str, row: Any) -> Iterator[Any]:
        return map(row._make, self.database.execute(f"SELECT * FROM {table} ORDER BY rowid"))

    def _value(self, query: str, *parameters: Any) -> Any:
        row = self.database.execute(query, parameters).fetchone()
        return row and row[0]
