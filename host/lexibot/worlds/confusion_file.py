"""The file that says how a room mishears: `calibrate` writes it, and `--noise` reads it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO

from lexibot.errors import BadInput
from lexibot.settings.games import MAX_SIZE
from lexibot.util.csvfile import write_csv
from lexibot.util.files import read_text
from lexibot.util.once import once
from lexicore.fixed import NONE

COLUMNS = ("signal", "heard", "count")
MAX_BYTES = 10_000_000
MAX_COUNT = 10**12

Confusions = Counter[tuple[int, int]]  # by the signal sent and the one heard, which may be NONE

_WHOLE = re.compile(r"\+?(\d{1,13})([.,]00?)?")  # 1.000 might be a thousand, so it is refused


def write_confusions(file: IO[str], confusions: Confusions) -> None:
    """Write the counts as CSV. The cell `heard` is empty for a signal that was missed."""
    pairs = sorted(confusions)
    write_csv(file, COLUMNS, ((s, "" if h == NONE else h, confusions[s, h]) for s, h in pairs))


@once
def read_confusions(path: str, signals: int | None, fewest: int) -> tuple[int, list[int]]:
    """Read the number of signals, and their counts as `ConfusingChannel` takes them.

    Unless `signals` is given, there are as many as the file sends, and at least `fewest`.
    """
    rows = list(_rows(path))
    signals = signals or max([fewest, *(signal + 1 for _, signal, _, _ in rows)])
    confusions: Confusions = Counter()
    for line, signal, heard, count in rows:
        if max(signal, heard) >= signals:
            raise BadInput(
                f"{path}, line {line}: signal {max(signal, heard)} is not one of the run's"
                f" {signals}, which count from 0; calibrate and run with the same --signals"
            )
        confusions[signal, heard] += count
    counted = {signal for signal, _ in +confusions}
    if missing := set(range(signals)) - counted:
        absent = min(missing)
        line = next((row[0] for row in rows if row[1] >= absent), rows[-1][0] if rows else 1)
        raise BadInput(
            f"{path}, line {line}: signal {absent} is missing by here, or has no count above 0;"
            f" the run has {signals} signals, so add it, or give another --signals"
        )
    return signals, [confusions[s, h] for s in range(signals) for h in range(NONE, signals)]


def _rows(path: str) -> Iterator[tuple[int, int, int, int]]:
    """Yield each row's line number, signal, what was heard, and count."""
    lines = read_text(path, "the file of confusions", MAX_BYTES).split("\n")
    top, delimiter, heading = _heading(path, lines)
    for line, text in enumerate(lines[top:], top + 1):
        cells = _cells(text, delimiter)
        if not any(cells) or re.match(r"#(\s|$)", cells[0]):  # a comment, unlike #N/A
            continue
        row = dict(zip(heading, cells, strict=False))
        if any(cells[len(heading) :]) or not row.keys() >= {*COLUMNS}:
            raise BadInput(f"{path}, line {line}: it does not have the heading's columns")
        place = f"{path}, line {line}"
        signal = _whole(place, "signal", row["signal"], MAX_SIZE - 1)
        heard = _whole(place, "heard", row["heard"], MAX_SIZE - 1) if row["heard"] else NONE
        yield line, signal, heard, _whole(place, "count", row["count"], MAX_COUNT)


def _heading(path: str, lines: list[str]) -> tuple[int, str, list[str]]:
    """Find the heading's line number, delimiter and names. A title may stand above it."""
    for line, text in enumerate(lines[:10], 1):
        for delimiter in ",;\t|":
            names = [cell.casefold() for cell in _cells(text, delimiter)]
            if all(names.count(column) == 1 for column in COLUMNS):
                return line, delimiter, names
    raise BadInput(f"{path}, line 1: the heading must name the columns {', '.join(COLUMNS)}")


def _cells(text: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([text[:100_000]], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _whole(place: str, column: str, text: str, most: int) -> int:
    if not (found := _WHOLE.fullmatch(text)) or int(found[1]) > most:
        empty = ", or empty for a signal that was missed" if column == "heard" else ""
        raise BadInput(
            f"{place}: {column} must be a whole number from 0 to {most:,}{empty}, not {text!r:.40}"
        )
    return int(found[1])
