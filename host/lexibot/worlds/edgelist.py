"""Parses a list of edges: two robots a line, or the two columns that a heading names."""

import csv
import re
from itertools import product, takewhile
from unicodedata import normalize

from lexibot.errors import BadInput

# The names of an edge's ends; i and j might be robots, so they count only beside a third name.
HEADINGS = "source target,src dst,from to,speaker listener,node1 node2,i j t,i j time,i j weight"
MISSING = re.compile(r"|[-?.]|N/?A|n/a|NaN|nan|NULL|null|[Nn]one|<NA>|\\N|#N/A|#[A-Z]+[!?]")
_MEND = "name the columns in a first line, as in `source target weight` or `time source target`"
_COMMENT = re.compile(r"\s*(#(?!N/A|[A-Z]+[!?][\t,;])|%|//)")  # not a spreadsheet's #REF!
_COMMENT_OR_DICT = re.compile(r"""("[^"]*")|\s#(\s+[^\d\s].*|\s*)$|[\s,;|]\{('.*)?\}.*""")
_TUPLE = re.compile(r"(?<![^\s,;|])\([-\d\s,]+\)")  # networkx labels a grid's robots (0, 1)
# Weights that cannot be robots: fractions after whole numbers, or numbers after names
_WEIGHTED = re.compile(r"(\d+\n){2}-?\d*[.e][-+e\d]+|([^\d\n].*\n){2}-?[\d.][-+.,e\d]*", re.I)


def parse_edges(text: str, name: str) -> list[tuple[str, str]]:
    """Return the two labels of each edge. What could be read in two ways is refused."""

    def refusal(number: int, problem: str) -> BadInput:
        return BadInput(f"{name}, line {number}: {lines[number]!r:.60} {problem}")

    lines = dict(enumerate(normalize("NFKC", text).split("\n"), 1))
    comments = {n for n, line in lines.items() if _COMMENT.match(line)}
    numbers = [n for n, line in lines.items() if n not in comments and line.strip(' \t,;|"')]
    top = max((n for n in numbers[:9] if _named_columns(_split(lines[n])[0])), default=0)
    head, likely = _split(lines.get(top, ""))
    columns, likely = _named_columns(head) or [0, 1], likely.strip(" ")
    titles = {n for n in numbers[:9] if n < top and likely not in lines[n].rstrip(likely)}
    rows = {n: _split(lines[n], likely) for n in numbers if n != top and n not in titles}
    weighted = {(*row[:2],) for row, _ in rows.values() if _WEIGHTED.fullmatch("\n".join(row))}
    width = len(head) or (3 if len(weighted) == len(rows) else 2)
    edges = {}
    for number, (cells, mark) in rows.items():
        if not mark:
            raise refusal(number, "has a quote that is not closed; keep each edge on one line")
        one, other = edges[number] = [cells[at] if at < len(cells) else "" for at in columns]
        fits = len(cells) == width or (len(cells) < width and mark != " ")
        if number < top or not fits or re.fullmatch(r"\d+ [\d. ]+", one):
            mend = "fill every column, quote labels with spaces or commas" if head else _MEND
            raise refusal(number, f"is no plain edge; {mend}, and start other lines with #")
        if MISSING.fullmatch(one) or MISSING.fullmatch(other):
            raise refusal(number, "lacks a robot; fill it in, or start the line with #")
    robots = {label for edge in edges.values() for label in edge}
    for number, (_, label) in edges.items():
        stem, sign, _ = label.partition(" #")
        if sign and (stem in robots or stem.isdigit()) and '"' not in lines[number]:
            raise refusal(number, "may end in a comment; quote the label, or drop the comment")
    for number in sorted(comments):
        first, *rest = _split(lines[number])[0] or [""]
        if first in robots or (0 < top < number and first[1:2].isalnum() and robots & {*rest}):
            raise refusal(number, "may be an edge; quote the label, or start a comment with '# '")
    found = [(one, other) for one, other in edges.values()]
    if not head and len(found) > 2 and "{" not in lines[numbers[0]] and _is_preamble(*found):
        if {label for label in robots if not label.isdigit()} == set(found[0]):
            return found[1:]  # two words above numbers are a heading
        raise refusal(numbers[0], f"may be a title or counts; start it with #, or {_MEND}")
    return found


def _split(line: str, likely: str = "") -> tuple[list[str], str]:
    """Return a line's cells and their delimiter, which is empty if a quote is left open."""
    line = _TUPLE.sub(r'"\g<0>"', _COMMENT_OR_DICT.sub(r"\1", line))
    unquoted = re.sub(r'"[^"]*"', "_", line).strip()
    mark = next((mark for mark in likely + "\t;,|" if mark in unquoted), " ")
    cells = next(csv.reader([line.rstrip(" \t,;|")], delimiter=mark, skipinitialspace=True))
    if not likely:
        cells[2:] = takewhile(lambda cell: not cell.startswith("#"), cells[2:])
    return [cell.strip() for cell in cells], "" if '"' in unquoted else mark


def _named_columns(head: list[str]) -> list[int]:
    """Return where an edge's two ends are, or nothing if the row is no heading."""
    names = [re.sub(r"[\W_]", "", cell.casefold()) for cell in head]
    known = (words for words in map(str.split, HEADINGS.split(",")) if {*words} <= {*names})
    return [names.index(end) for end in next(known, [])[:2]]


def _is_preamble(first: tuple[str, str], *rest: tuple[str, str]) -> bool:
    """Tell whether the first edge shares no robot with the rest, or counts its robots and links."""
    robots = {label for edge in rest for label in edge}
    links = {str(len(rest)), str(len(set(map(frozenset, rest))))}
    sizes = map(str, range(len(robots), 2 * len(robots)))  # some robots may have no link
    counts = {*product(sizes, links), *product(links, [str(len(robots))])}
    return first in counts or robots.isdisjoint(first)
