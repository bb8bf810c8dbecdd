"""A run log in memory, as arrays and frames."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexibot.games.rounds import FIXED_POINT_COLUMNS, ROBOT_COLUMNS, Round
from lexibot.measures.outcome import Outcome
from lexibot.runlog.export import TABLE_COLUMNS
from lexibot.runlog.reader import RunLog
from lexibot.runlog.rows import Fault, FaultKind
from lexibot.settings.declarations import unknown
from lexibot.settings.games import GameSettings
from lexibot.util.extras import require
from lexicore.fixed import ONE

if TYPE_CHECKING:
    import pandas as pd

FRAMES = ("exchanges", "rounds", "tables", "faults")
_DTYPES = {int: np.int32, float: np.float64, str: object, FaultKind: object}


@dataclass(frozen=True, eq=False)
class LoadedRun:
    """A run log in memory. The structured arrays have the columns of `export`."""

    settings: GameSettings
    robots: list[str]
    outcome: Outcome | None  # None if the run has not ended
    exchanges: NDArray[np.void] = field(repr=False)
    rounds: NDArray[np.void] = field(repr=False)
    faults: NDArray[np.void] = field(repr=False)
    tables: list[NDArray[np.int16]] = field(repr=False)  # each robot's last, with 1.0 = 32767

    def frame(self, what: str = "exchanges") -> "pd.DataFrame":
        """The exchanges, rounds, tables or faults, for pandas."""
        if what not in FRAMES:
            raise unknown("a part of a log", what, FRAMES)
        pandas = require("pandas", "pandas")
        frame: pd.DataFrame = pandas.DataFrame(
            self._entries() if what == "tables" else getattr(self, what)
        )
        names = np.array(self.robots, object)
        if what == "tables":
            frame.insert(TABLE_COLUMNS.index("name"), "name", names[frame["robot"]])
        for role in ROBOT_COLUMNS:
            if role in frame:
                frame[f"{role}_name"] = names[frame[role]]
        return frame

    def _entries(self) -> Mapping[str, NDArray[Any]]:
        rows, columns = np.hstack([np.indices(table.shape).reshape(2, -1) for table in self.tables])
        entries = np.concatenate([table.ravel() for table in self.tables])
        robots = np.repeat(np.arange(len(self.tables)), [table.size for table in self.tables])
        return {
            "robot": robots,
            "row": rows,
            "column": columns,
            "entry": entries,
            "value": entries / ONE,
        }


def load_log(log: RunLog) -> LoadedRun:
    """Read a log, finished or not."""
    return LoadedRun(
        log.experiment.settings,
        log.shown_names,
        log.outcome,
        _array(log, "exchanges", log.experiment.exchange_type),
        _array(log, "rounds", Round),
        _array(log, "faults", Fault),
        log.tables(),
    )


def _array(log: RunLog, table: str, row: Any) -> NDArray[np.void]:
    kinds = row.__annotations__
    fixed_point = [name for name in kinds if name in FIXED_POINT_COLUMNS]
    dtype = [(name, float if name in fixed_point else _DTYPES[kinds[name]]) for name in kinds]
    rows = np.fromiter(log.faults() if row is Fault else log.rows(table), dtype)
    for name in fixed_point:
        rows[name] /= ONE
    return rows
