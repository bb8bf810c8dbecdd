"""CSV that spreadsheets open safely."""

import csv
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from lexibot.files import replacing


def as_text(value: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe stops that."""
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return "'" + value
    return int(value) if isinstance(value, bool) else value


@contextmanager
def destination(path: str | Path | None) -> Iterator[IO[str]]:
    if path is None:
        yield sys.stdout
    else:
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
