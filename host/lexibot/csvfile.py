"""CSV that spreadsheets open safely."""

import csv
import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from lexibot.errors import BadInput
from lexibot.files import check_output, replacing


def as_text(value: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe stops that."""
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return "'" + value
    return int(value) if isinstance(value, bool) else value


def csv_line(values: Iterable[Any]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(map(as_text, values))
    return text.getvalue().removesuffix("\r\n") + "\n"


def check_destination(path: str | Path) -> None:
    if (suffix := Path(path).suffix.lower()) in (".json", ".parquet", ".xlsx"):
        raise BadInput(f"this writes CSV, not {suffix[1:]}; name a .csv file in place of {path}")
    check_output(path)


@contextmanager
def destination(path: str | Path | None) -> Iterator[IO[str]]:
    if path is None:
        yield sys.stdout
    else:
        check_destination(path)
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            yield file


def write_csv(
    path: str | Path | None, header: Sequence[str], rows: Iterable[Iterable[Any]]
) -> None:
    """Write to the file, which appears whole or not at all; or to stdout."""
    with destination(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(as_text, header))
        writer.writerows(map(as_text, row) for row in rows)
