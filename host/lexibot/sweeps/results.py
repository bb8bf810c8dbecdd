"""A sweep's results, finished or not: as arrays, frames, files and statistics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexibot.measures import records
from lexibot.measures.learning_curve import LearningCurve
from lexibot.measures.measure import Measure
from lexibot.measures.records import Records, column_names, csv_lines, record_type
from lexibot.measures.statistics import statistics
from lexibot.settings.declarations import unknown
from lexibot.sweeps.cells import SIMULATOR, Cell, SweepPlan
from lexibot.sweeps.ranking import best_cell, ratios
from lexibot.sweeps.store import folder_of, reading
from lexibot.util.csvfile import csv_line, write_csv
from lexibot.util.extras import require
from lexibot.util.files import noting_inputs
from lexibot.util.outputs import CSV, PARQUET, Output
from lexicore.fixed import NONE

if TYPE_CHECKING:
    import pandas as pd

ROW_GROUP = 100_000


def log_of(cell: Cell, seed: int) -> str:
    """The path of a run's log within the store of a sweep on robots."""
    return f"logs/{cell.key}-{seed}.sqlite"


@dataclass(frozen=True, eq=False)
class Sweep:
    """A sweep's results. `sweep["solved_at"]` or `sweep["rho"]` has an entry for each run."""

    folder: Path
    plan: SweepPlan = field(repr=False)
    played: int = 0  # by the call that returned this; the store already held the others
    inputs: frozenset[Path] = field(default=frozenset(), repr=False)  # the files read for it

    def __getitem__(self, name: str) -> NDArray[Any]:
        cells, runs = self._runs
        if name == "cell":
            return cells
        if name in column_names(record_type(self.plan.measures)):
            return records.column(runs, name)
        if name not in self.settings:
            raise unknown("a column", name, self.columns)
        values = self.settings[name]
        blank = "" if any(isinstance(value, str) for value in values) else np.nan
        return np.array([blank if value is None else value for value in values])[cells]

    @property
    def columns(self) -> list[str]:
        return ["cell", *column_names(record_type(self.plan.measures)), *self.settings]

    @cached_property
    def settings(self) -> dict[str, list[Any]]:
        """Each setting's value in each cell, of one type; None where it does not apply."""
        rows = [cell.experiment.setting_columns() for cell in self.plan.cells]
        columns = {}
        for name in dict.fromkeys(name for row in rows for name in row):
            values = [row.get(name) for row in rows]
            if any(isinstance(value, str) for value in values):  # a cooling is 200, or "greedy"
                values = [None if value is None else str(value) for value in values]
            columns[name] = values
        return columns

    @cached_property
    def cells(self) -> list[dict[str, Any]]:
        """Each cell's number, statistics, ratio to the first rule if rules vary, and settings."""
        plan, settings = self.plan, self.settings
        with reading(self.folder) as store:
            return [
                {"cell": number}
                | _statistics(store.batches(plan, cell.key, plan.seeds), plan.measures)
                | ratio
                | {name: values[number] for name, values in settings.items()}
                for number, (cell, ratio) in enumerate(
                    zip(plan.cells, ratios(store, plan, settings), strict=True)
                )
            ]

    @cached_property
    def curves(self) -> list[LearningCurve | None]:
        """Each cell's learning curve, over its first 1,000 runs; None where the store has none."""
        noun = self.plan.cells[0].experiment.round_noun
        with reading(self.folder) as store:
            each = (store.curve_sums(self.plan, cell.key) for cell in self.plan.cells)
            return [LearningCurve.of(sums, noun, self.inputs) if sums else None for sums in each]

    def summary(self) -> dict[str, Any]:
        return {
            "store": str(self.folder),
            "on": self.plan.on,
            "axes": self.plan.axes,
            "runs": sum(cell["runs"] for cell in self.cells),
            "played": self.played,
            "best_cell": best_cell(self.cells),
            "cells": self.cells,
        }

    def frame(self, what: str = "runs") -> "pd.DataFrame":
        """The runs or the cells, for pandas."""
        if what not in ("runs", "cells"):
            raise unknown("a part of a sweep", what, ("runs", "cells"))
        pandas = require("pandas", "pandas")
        frame: pd.DataFrame = (
            pandas.DataFrame(self.cells).fillna(np.nan).infer_objects()
            if what == "cells"
            else self._table(*self._runs).to_pandas()
        )
        return frame

    def write_cells(self, path: str | Path) -> None:
        """Write CSV with a row for each cell."""
        with noting_inputs(self.inputs), Output(path, CSV).text() as file:
            write_csv(file, list(self.cells[0]), (cell.values() for cell in self.cells))

    def write_csv(self, path: str | Path) -> None:
        """Write a row for each run, with its settings; from robots, with its log too."""
        logged = self.plan.on != SIMULATOR
        with noting_inputs(self.inputs), Output(path, CSV).text() as file:
            file.write(csv_line(self.columns + ["log"] * logged))
            for number, batch in self._batches():
                ending = [values[number] for values in self.settings.values()]
                if logged:  # each such batch is one run
                    ending.append(log_of(self.plan.cells[number], batch["seed"][0]))
                file.writelines(csv_lines(batch, ending, f"{number},"))

    def write_parquet(self, path: str | Path) -> None:
        """Write the rows of `write_csv` as Parquet."""
        parquet = require("pyarrow.parquet", "pandas")
        schema = self._table(*self._joined([])).schema
        with (
            noting_inputs(self.inputs),
            Output(path, PARQUET).binary() as file,
            parquet.ParquetWriter(file, schema) as writer,
        ):
            for group in self._row_groups():
                writer.write_table(self._table(*self._joined(group)))

    def _batches(self) -> Iterator[tuple[int, Records]]:
        with reading(self.folder) as store:
            for number, cell in enumerate(self.plan.cells):
                for batch in store.batches(self.plan, cell.key, self.plan.seeds):
                    yield number, _widened(batch, self.plan.measures)

    def _row_groups(self) -> Iterator[list[tuple[int, Records]]]:
        group, rows = [], 0
        for number, batch in self._batches():
            group.append((number, batch))
            rows += len(batch)
            if rows >= ROW_GROUP:
                yield group
                group, rows = [], 0
        if group:
            yield group

    @cached_property
    def _runs(self) -> tuple[NDArray[np.int32], Records]:
        return self._joined(list(self._batches()))

    def _joined(self, batches: list[tuple[int, Records]]) -> tuple[NDArray[np.int32], Records]:
        """Each run's cell, and its record."""
        numbers = np.array([number for number, _ in batches], np.int32)
        parts = [batch for _, batch in batches]
        runs = np.concatenate([np.empty(0, record_type(self.plan.measures)), *parts])
        return numbers.repeat([len(part) for part in parts]), runs

    def _table(self, cells: NDArray[np.int32], runs: Records) -> Any:
        arrow = require("pyarrow", "pandas")
        columns = {"cell": arrow.array(cells)}
        for name in column_names(record_type(self.plan.measures)):
            never = records.unknown_in(runs[name])
            columns[name] = arrow.array(runs[name].copy(), mask=never)
        columns["digest"] = columns["digest"].cast(arrow.string())
        columns |= {name: arrow.array(values).take(cells) for name, values in self.settings.items()}
        if self.plan.on != SIMULATOR:
            logs = map(log_of, (self.plan.cells[number] for number in cells), runs["seed"])
            columns["log"] = arrow.array(logs, arrow.string())
        return arrow.table(columns)


def _widened(batch: Records, measures: Sequence[Measure]) -> Records:
    """A batch with today's columns. Those that it lacks are empty."""
    if batch.dtype == (today := record_type(measures)):
        return batch
    wide = np.empty(len(batch), today)
    for name in column_names(today):
        wide[name] = batch[name] if name in column_names(batch) else NONE
    return wide


def _statistics(batches: Iterator[Records], measures: Sequence[Measure]) -> dict[str, Any]:
    """The statistics, with each interval as two columns."""
    columns: dict[str, Any] = {}
    for name, value in statistics(batches, measures).items():
        if name.endswith("_interval"):
            ends = (name.replace("interval", end) for end in ("low", "high"))
            columns |= dict(zip(ends, value or (None, None), strict=True))
        else:
            columns[name] = value
    return columns


def open_sweep(path: str | Path) -> Sweep:
    """Open a store, given its path or that of the experiment file beside it."""
    folder = folder_of(path) or Path(path)
    with reading(folder) as store:
        return Sweep(folder, store.plan())
