"""CSV that spreadsheets open safely."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import IO, Any


def as_text(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return "'" + value
    return int(value) if isinstance(value, bool) else value


def csv_line(values: Iterable[Any]) -> str:
    """Format one row, with its line end."""
    text = io.StringIO()
    csv.writer(text).writerow(map(as_text, values))
    return text.getvalue().removesuffix("\r\n") + "\n"


def write_csv(file: IO[str], header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    """Write a heading and its rows."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(as_text, header))
    writer.writerows(map(as_text, row) for row in rows)
