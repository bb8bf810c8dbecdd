"""CSV that spreadsheets open safely."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import IO, Any


def as_text(value: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe stops that."""
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return "'" + value
    return int(value) if isinstance(value, bool) else value


def csv_line(values: Iterable[Any]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(map(as_text, values))
    return text.getvalue().removesuffix("\r\n") + "\n"


def write_csv(file: IO[str], header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(as_text, header))
    writer.writerows(map(as_text, row) for row in rows)
