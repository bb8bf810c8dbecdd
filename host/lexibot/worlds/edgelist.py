"""Parses a list of edges: two robots per line, or the two columns that a heading names."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import product, takewhile
from typing import NamedTuple
from unicodedata import normalize

from lexibot.errors import BadInput
from lexibot.worlds.times import instant, maybe_thousands, time_columns

# The names of an edge's ends; i and j might be robots, so they count only beside a third name.
HEADINGS = "source target,src dst,from to,speaker listener,node1 node2,i j t,i j time,i j weight"
MISSING = re.compile(r"|[-?.]|N/?A|n/a|NaN|nan|NULL|null|[Nn]one|<NA>|\\N|#N/A|#[A-Z]+[!?]")
_ADD_HEADING = "name the columns first, as in `source target weight` or `time source target`"
_QUOTED = re.compile(r'"[^"]*"')
_REMARK = r"\s#(\s+[^\d\s].*|\s*)$"  # but "Robot #1" and "Robot # 1" are labels
_ATTRIBUTES = r"[\s,;|]\{('.*)?\}.*"  # as networkx appends them
_IGNORED = re.compile(f"({_QUOTED.pattern})|{_REMARK}|{_ATTRIBUTES}")  # unless in quotes
_TUPLE = re.compile(r"(?<![^\s,;|])\([-\d\s,]+\)")  # networkx labels a grid's robots (0, 1)

Edges = list[tuple[str, str]]


class Recording(NamedTuple):
    """The edges of a file with a column of times: those of each moment, in order."""

    moments: list[Edges]

    def edges(self) -> Edges:
        return list(dict.fromkeys(edge for moment in self.moments for edge in moment))


class Row(NamedTuple):
    """One line of the file, split into cells."""

    place: str  # the file, and the line's number
    text: str
    cells: list[str]
    delimiter: str

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def refusal(self, problem: str) -> BadInput:
        return BadInput(f"{self.place}: {self.text!r:.60} {problem}")


def parse_edges(text: str, name: str) -> Edges | Recording:
    """Return the two labels of each edge. What could be read in two ways is refused."""
    lines = enumerate(normalize("NFKC", text).split("\n"), 1)
    every = [row for number, line in lines if (row := _row(f"{name}, line {number}", line)).cells]
    rows = [row for row in every if not _is_comment(row)]
    if any(map(_named_columns, rows[1:9])):
        raise rows[0].refusal("stands above a heading; start it with #")
    headed = any(map(_named_columns, rows[:1]))
    read = _below_heading(rows[0], rows[1:]) if headed else _without_heading(rows)
    edges = read.edges() if isinstance(read, Recording) else read
    robots = {label for edge in edges for label in edge}
    for position, row in enumerate(every):
        _check_comment(row, robots, in_table=headed and position > 0)
    return read


def _row(place: str, text: str, delimiters: str = "\t;,|") -> Row:
    """Split a line at the first of the delimiters that it holds, or else at spaces."""
    line = _TUPLE.sub(r'"\g<0>"', _IGNORED.sub(r"\1", text))
    unquoted = _QUOTED.sub("_", line).strip()
    delimiter = next((mark for mark in delimiters if mark in unquoted), " ")
    cells = next(csv.reader([line.rstrip(" \t,;|")], delimiter=delimiter, skipinitialspace=True))
    row = Row(place, text, [cell.strip() for cell in cells] if any(cells) else [], delimiter)
    if '"' in unquoted and not _is_comment(row):
        raise row.refusal("has a quote that is not closed; keep each edge on one line")
    return row


def _is_comment(row: Row) -> bool:
    return row.text.lstrip().startswith(("#", "%")) and not MISSING.fullmatch(row.cells[0])


def _named_columns(row: Row) -> list[int]:
    """Return where an edge's two ends are, or nothing if the row is no heading."""
    names = [re.sub(r"[\W_]", "", cell.casefold()) for cell in row.cells]
    known = (words for words in map(str.split, HEADINGS.split(",")) if {*words} <= {*names})
    return [names.index(end) for end in next(known, [])[:2]]


def _below_heading(heading: Row, rows: list[Row]) -> Edges | Recording:
    ends, when = _named_columns(heading), time_columns(heading.cells)
    if not when:
        return [_edge(row, ends) for row in _fitted(heading, rows)]
    by_text: dict[str, list[Row]] = defaultdict(list)
    for row in _fitted(heading, rows):
        by_text[" ".join(map(row.cell, when))].append(row)
    if doubtful := maybe_thousands(by_text):
        raise by_text[doubtful][0].refusal("may group a time's thousands; write plain numbers")
    moments: dict[Decimal, Edges] = defaultdict(list)
    for text, together in by_text.items():
        if (time := instant(text)) is None:
            raise together[0].refusal(
                "has no time that can be put in order; write 12.5, 10:30:05 or 2024-03-01 10:30:05"
            )
        # A time with no robots is a moment at which none met.
        moments[time] += [_edge(row, ends) for row in together if any(map(row.cell, ends))]
    return Recording([moments[time] for time in sorted(moments)])


def _fitted(heading: Row, rows: list[Row]) -> Iterator[Row]:
    width = len(heading.cells)
    for row in rows:
        if row.delimiter != heading.delimiter != " ":  # a semicolon within a note, say
            row = _row(row.place, row.text, heading.delimiter + row.delimiter)
        if row.delimiter == " " and len(row.cells) < width == row.text.count("\t") + 1:
            row = row._replace(cells=row.text.split("\t"), delimiter="\t")  # the last are empty
        # Between spaces, an empty cell would shift the next one into its place.
        if len(row.cells) > width or (len(row.cells) < width and row.delimiter == " "):
            raise row.refusal("does not fit the heading; fill every column, and quote labels")
        yield row


def _without_heading(rows: list[Row]) -> Edges:
    table = [[*row.cells[:2], *takewhile(lambda c: c[:1] != "#", row.cells[2:])] for row in rows]
    weighted = len({(*cells[:2],) for cells in table if _ends_in_weight(cells)}) == len(table)
    for row, cells in zip(rows, table, strict=True):
        two_delimiters = re.fullmatch(r"\d+ [\d. ]+", cells[0])  # as in "0 1 0,5"
        if (len(cells) > 2 and not weighted) or two_delimiters:
            raise row.refusal(f"is no plain edge; {_ADD_HEADING}, and start other lines with #")
    edges = [_edge(row, [0, 1]) for row in rows]
    if len(edges) > 2 and "{" not in rows[0].text and _is_preamble(edges[0], edges[1:]):
        if {label for edge in edges for label in edge if not label.isdigit()} == {*edges[0]}:
            return edges[1:]  # two words above numbers are a heading
        raise rows[0].refusal(f"may be a title or counts; start it with #, or {_ADD_HEADING}")
    return edges


def _edge(row: Row, columns: list[int]) -> tuple[str, str]:
    one, other = map(row.cell, columns)
    if MISSING.fullmatch(one) or MISSING.fullmatch(other):
        raise row.refusal("lacks a robot; fill it in, or delete the line")
    return one, other


def _ends_in_weight(cells: list[str]) -> bool:
    """Tell whether a third cell cannot be a robot: it is a fraction, or a number after names."""
    if len(cells) != 3 or not re.fullmatch(r"-?[\d.][-+.,eE\d]*", cells[2]):
        return False
    if cells[0].isdigit() and cells[1].isdigit():
        return not cells[2].isdigit()
    return not (cells[0][:1].isdigit() or cells[1][:1].isdigit())


def _is_preamble(first: tuple[str, str], rest: Edges) -> bool:
    """Tell whether the first edge shares no robot with the rest, or counts its robots and links."""
    robots = {label for edge in rest for label in edge}
    links = {str(len(rest)), str(len(set(map(frozenset, rest))))}
    sizes = map(str, range(len(robots), 2 * len(robots)))  # some robots may have no link
    counts = {*product(sizes, links), *product(links, [str(len(robots))])}
    return first in counts or robots.isdisjoint(first)


def _check_comment(row: Row, robots: set[str], in_table: bool) -> None:
    """Refuse a comment that may be an edge, and a label that may end in a comment."""
    first, last = row.cells[0], row.cells[-1]
    if _is_comment(row):
        if first in robots or (in_table and first[1:2].isalnum() and robots & {*row.cells}):
            raise row.refusal("may be an edge; quote the label, or start a comment with '# '")
    elif " #" in last and last in robots and '"' not in row.text:
        before = last.partition(" #")[0]
        if before in robots or before.isdigit():
            raise row.refusal("may end in a comment; quote the label, or drop the comment")
