"""A grid world, drawn in a text file."""

import re
import textwrap
from pathlib import Path

from lexibot.errors import BadInput
from lexibot.settings.games import MAX_SIZE
from lexibot.util.files import read_text
from lexibot.util.once import once
from lexibot.worlds.table_spec import TableWorldSpec
from lexicore.endings import GOAL, LOST
from lexicore.fixed import ONE

MAX_BYTES = 65_536
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # left, down, right, up, as in FrozenLake
FLOOR = "SF. "
ENDINGS = {"G": GOAL, "H": LOST}
LEGEND = "S start, G goal, H hole, # wall, . floor"

_SEPARATED = re.compile(r" *[^ \t,;](( *[\t,;] *| +)[^ \t,;])+")


@once
def read_map(path: Path) -> TableWorldSpec:
    """Read a map, whose states are its cells of floor in reading order."""
    rows = enumerate(_rows(path))
    cells = {(y, x): mark for y, row in rows for x, mark in enumerate(row)}
    floor = [cell for cell, mark in cells.items() if mark in FLOOR]
    for mark, what in (("S", "start"), ("G", "goal")):
        if mark not in cells.values():
            raise BadInput(f"{path} has no {what}; mark one with {mark}")
    if len(floor) > MAX_SIZE:
        raise BadInput(
            f"{path} has {len(floor)} cells of floor, and a robot knows {MAX_SIZE} states"
        )
    leads_to = {cell: ENDINGS[mark] for cell, mark in cells.items() if mark in ENDINGS}
    leads_to |= {cell: state for state, cell in enumerate(floor)}
    moves = [leads_to.get((y + dy, x + dx), leads_to[y, x]) for y, x in floor for dy, dx in STEPS]
    starts = [leads_to[cell] for cell in floor if cells[cell] == "S"]
    world = TableWorldSpec(len(STEPS), moves, [ONE * (move == GOAL) for move in moves], starts)
    world.check_solvable(str(path))
    return world


def _rows(path: Path) -> list[str]:
    """Return the map's rows, with one character per cell."""
    text = textwrap.dedent(read_text(path, "the map", MAX_BYTES).upper().replace('"', ""))
    lines = enumerate(text.split("\n"), 1)
    rows = {number: row for number, line in lines if (row := line.rstrip(" \t,;"))}
    marks = set("".join(rows.values()))
    separated = all(_SEPARATED.fullmatch(row) for row in rows.values())
    spaces_may_be_floor = " " in marks and marks.isdisjoint(".F\t,;")
    if spaces_may_be_floor and (separated or max(rows) - min(rows) >= len(rows)):
        raise BadInput(f"{path}: a space or an empty line may be floor or a gap; write floor as .")
    if separated:
        rows = {number: re.sub(r"[ \t,;]", "", row) for number, row in rows.items()}
    width = len(next(iter(rows.values()), ""))
    for number, row in rows.items():
        if strange := [mark for mark in row if mark not in {*FLOOR, *ENDINGS, "#"}]:
            raise BadInput(f"{path}, line {number}: {strange[0]!r} is not one of {LEGEND}")
        if len(row) != width:
            raise BadInput(
                f"{path}, line {number}: this row has {len(row)} cells and the first has {width};"
                " fill the rows out with . or #"
            )
        if " " in row and not spaces_may_be_floor:
            raise BadInput(
                f"{path}, line {number}: a space may be floor or a gap; write floor as ."
            )
    return list(rows.values())
