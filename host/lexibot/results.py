"""Opens a log or a sweep, whichever a path holds: as arrays and frames, or as a page."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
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
from lexibot.sweeps.results import Sweep, open_sweep
from lexibot.sweeps.store import folder_of
from lexibot.util.extras import require
from lexibot.util.files import noting_inputs
from lexicore.fixed import ONE

if TYPE_CHECKING:
    import pandas as pd

_FRAMES = ("exchanges", "rounds", "tables", "faults")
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
        if what not in _FRAMES:
            raise unknown("a part of a log", what, _FRAMES)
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


def load(path: str | PathLike[str]) -> LoadedRun | Sweep:
    """Read a run log or a sweep's store, finished or not."""
    path = Path(path)
    if folder_of(path):
        return open_sweep(path)
    with RunLog(path) as log:
        settings = log.experiment.settings
        exchanges = _array(log, "exchanges", log.experiment.exchange_type)
        return LoadedRun(
            settings,
            [member.name for member in log.robots],
            log.outcome,
            exchanges,
            _array(log, "rounds", Round),
            _array(log, "faults", Fault),
            log.tables(),
        )


def report(
    log: str | PathLike[str], out: str | Path | None = None, *, figures: str | Path | None = None
) -> Path:
    """Draw a run or a sweep, finished or not, as one HTML page: by default beside the log.

    `figures` names a folder in which to save each figure as PNG, SVG and PDF too.
    """
    from lexibot.reports.run_report import report_run  # matplotlib is slow to import
    from lexibot.sweeps.report import report_sweep

    log = Path(log)
    with noting_inputs():
        if folder_of(log):
            return report_sweep(open_sweep(log), out, figures)
        return report_run(log, out, figures)


def _array(log: RunLog, table: str, row: Any) -> NDArray[np.void]:
    kinds = row.__annotations__
    fixed_point = [name for name in kinds if name in FIXED_POINT_COLUMNS]
    dtype = [(name, float if name in fixed_point else _DTYPES[kinds[name]]) for name in kinds]
    rows = np.fromiter(log.faults() if row is Fault else log.rows(table), dtype)
    for name in fixed_point:
        rows[name] /= ONE
    return rows
