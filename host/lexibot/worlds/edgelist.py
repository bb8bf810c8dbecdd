"""Reads a list of edges, as people, spreadsheets and networkx save one."""

import csv
import re
import warnings
from pathlib import Path
from unicodedata import normalize

from lexibot.errors import BadInput, Notice

MAX_BYTES = 50_000_000  # more than the largest team's every link, with labels and attributes

_QUOTED_OR_COMMENT = re.compile(r'("[^"]*")|(^|\s)(#|%|//).*')
_ATTRIBUTES = re.compile(r"[\s,;]\{.*")  # as networkx appends them
_TUPLE = re.compile(r"(?<![^\s,;|])\([\d\s,]+\)")  # it labels a grid's robots (0, 1)
_QUOTED = re.compile(r'"[^"]*"')
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?", re.IGNORECASE)
_HEADINGS = {("source", "target"), ("src", "dst"), ("from", "to"), ("speaker", "listener")}
_NUMBERED_HEADINGS = re.compile(r"(node|vertex)\W?_?[1a] (node|vertex)\W?_?[2b]")

Row = tuple[int, list[str]]  # a line's number, and its fields


def read_edges(path: str) -> list[tuple[str, str]]:
    """The pairs of labels, a line each. Weights and other columns are left out."""
    rows = _rows(path)
    columns = _named_columns(rows)
    if columns:
        rows = rows[1:]
    first, second = columns or (0, 1)
    for number, fields in rows:
        if columns:
            fitting = len(fields) > max(columns)
        else:  # lines of unequal length are lists of neighbours, not edges with weights
            fitting = 2 <= len(fields) == len(rows[0][1]) <= 3
            fitting = fitting and all(map(_NUMBER.fullmatch, fields[2:]))
        if not (fitting and fields[first] and fields[second]):
            raise BadInput(
                f"{path}, line {number}: {' '.join(fields)!r:.60} is not an edge like the rest;"
                " write two robots a line, as `0 1` or `ada,bob`, and start other lines with #"
            )
    if not columns and rows and len(rows[0][1]) == 3:
        message = f"{path} has a third column, taken for weights and ignored: all links count alike"
        warnings.warn(message, Notice, stacklevel=2)
    return [(fields[first], fields[second]) for _, fields in rows]


def _rows(path: str) -> list[Row]:
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is too large; a list of edges has up to {MAX_BYTES:,} bytes")
        lines = normalize("NFKC", Path(path).read_text(encoding="utf-8-sig")).splitlines()
        rows = [(number, _fields(line)) for number, line in enumerate(lines, 1)]
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except csv.Error as error:
        raise BadInput(f"{path} is not a list of edges: {error}") from None
    return [(number, fields) for number, fields in rows if fields]


def _fields(line: str) -> list[str]:
    line = _TUPLE.sub(r'"\g<0>"', _QUOTED_OR_COMMENT.sub(r"\1", _ATTRIBUTES.sub("", line)))
    unquoted = _QUOTED.sub("_", line).strip()
    if '"' in unquoted:
        raise csv.Error(f"a quote is not closed in {line!r:.60}; keep each edge on one line")
    delimiter = next((mark for mark in "\t;,|" if mark in unquoted), " ")
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    fields = [cell.strip() for cell in cells]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _named_columns(rows: list[Row]) -> tuple[int, int] | None:
    """Where an edge's two ends are, if the first row holds headings."""
    if not rows:
        return None
    names = [field.casefold() for field in rows[0][1]]
    for first, second in _HEADINGS:
        if first in names and second in names:
            return names.index(first), names.index(second)
    labels = {field.casefold() for _, fields in rows[1:] for field in fields[:2]}
    numbered = bool(labels) and all(map(_NUMBER.fullmatch, labels))
    only_ends = all(len(fields) == 2 for _, fields in rows[1:])
    words_above_numbers = numbered and only_ends and not any(map(_NUMBER.fullmatch, names))
    # A first edge would share a robot with another, or the graph would be in two pieces.
    apart = labels.isdisjoint(names) and _NUMBERED_HEADINGS.fullmatch(" ".join(names[:2]))
    return (0, 1) if len(names) >= 2 and (words_above_numbers or apart) else None
