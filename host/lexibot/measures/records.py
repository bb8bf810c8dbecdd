"""The results of many runs as numpy records, and those as CSV."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexibot.measures.measure import Measure
from lexibot.measures.outcome import Outcome
from lexibot.util.csvfile import csv_line
from lexicore.fixed import NONE

Records = NDArray[np.void]  # a count that is not known is NONE

_LINES_PER_WRITE = 10_000


def record_type(measures: Iterable[Measure]) -> np.dtype[np.void]:
    """Return the numpy type of one run's record: its seed, `solved`, digest and measures."""
    columns = [(measure.name, "<f8" if measure.out_of else "<i8") for measure in measures]
    return np.dtype(
        [("seed", "<i4"), ("solved", "?"), *columns[:2], ("digest", "S16"), *columns[2:]]
    )


def column_names(records: Records | np.dtype[np.void]) -> tuple[str, ...]:
    """Return the names of the records' columns."""
    return (records if isinstance(records, np.dtype) else records.dtype).names or ()


def records_of(outcomes: Iterable[Outcome], measures: Sequence[Measure]) -> Records:
    """Convert the results of runs on robots into the form that the simulator gives."""
    dtype = record_type(measures)
    rows = ((outcome.summary().get(name) for name in column_names(dtype)) for outcome in outcomes)
    return np.array([tuple(NONE if v is None else v for v in row) for row in rows], dtype)


def column(records: Records, name: str) -> NDArray[Any]:
    """Return one column of the records, with digests as text."""
    return records[name].astype(str) if name == "digest" else records[name]


def unknown_in(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Mark the entries of a column that are not known."""
    empty: NDArray[np.bool_] = (
        values == NONE if values.dtype.kind in "if" else np.zeros(len(values), bool)
    )
    return empty


def csv_lines(records: Records, constants: Iterable[Any], prefix: str = "") -> Iterator[str]:
    """Yield the records as CSV, many lines at a time. Each line ends in the constants."""
    names = column_names(records)
    ending = csv_line(constants).replace("%", "%%")
    line = prefix + "%s," * len(names) + ending
    for start in range(0, len(records), _LINES_PER_WRITE):
        part = records[start : start + _LINES_PER_WRITE]
        rows = zip(*(_cells(column(part, name)) for name in names), strict=True)
        yield "".join(map(line.__mod__, rows))


def _cells(values: NDArray[Any]) -> list[Any]:
    cells = values.astype(np.int8 if values.dtype == bool else values.dtype).astype(object)
    cells[unknown_in(values)] = ""
    return list(cells)
