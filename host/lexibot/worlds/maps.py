"""A grid world, drawn in a text file."""

import re
import textwrap
from pathlib import Path

from msgspec.structs import replace

from lexibot.errors import BadInput
from lexibot.settings.games import MAX_SIZE
from lexibot.util.files import read_text
from lexibot.util.once import once
from lexibot.worlds.floor_plan import FLOOR, STEPS, FloorPlan
from lexibot.worlds.table_spec import TableWorldSpec
from lexicore.endings import GOAL, LOST
from lexicore.fixed import ONE

MAX_BYTES = 65_536
ENDINGS = {"G": GOAL, "H": LOST}
LEGEND = "S start, G goal, H hole, # wall, . floor"

_SEPARATED = re.compile(r" *[^ \t,;](( *[\t,;] *| +)[^ \t,;])+")


@once
def read_map(path: Path) -> TableWorldSpec:
    """Read a map, whose states are its cells of floor in reading order."""
    rows = _unframed([re.sub("[F ]", ".", row) for row in _rows(path)])
    for mark, what in (("S", "start"), ("G", "goal")):
        if mark not in "".join(rows):
            raise BadInput(f"{path} has no {what}; mark one with {mark}")
    if (floor := sum(mark in FLOOR for mark in "".join(rows))) > MAX_SIZE:
        raise BadInput(f"{path} has {floor} cells of floor, and a robot knows {MAX_SIZE} states")
    world = _world(rows)
    world.check_solvable(str(path))
    return world


def with_map(world: TableWorldSpec) -> TableWorldSpec:
    """Give a world the map that its moves trace, if one gives these very moves.

    What no step touches is drawn as wall.
    """
    cells, marks = {0: (0, 0)}, {}
    for state in (found := [0]):
        y, x = cells[state]
        marks[y, x] = "S" if state in world.starts else "."
        for to, (down, across) in zip(
            world.moves[world.actions * state :], STEPS.values(), strict=False
        ):
            if to < 0:
                marks[y + down, x + across] = "G" if to == GOAL else "H"
            elif to not in cells:
                cells[to] = y + down, x + across
                found.append(to)
    ys, xs = (range(min(axis), max(axis) + 1) for axis in zip(*marks, strict=True))
    traced = _world(["".join(marks.get((y, x), "#") for x in xs) for y in ys])
    return traced if replace(traced, plan=None) == world else world


def _world(rows: list[str]) -> TableWorldSpec:
    cells = {(y, x): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    floor = [cell for cell, mark in cells.items() if mark in FLOOR]
    leads_to = {cell: ENDINGS[mark] for cell, mark in cells.items() if mark in ENDINGS}
    leads_to |= {cell: state for state, cell in enumerate(floor)}
    plan = FloorPlan(rows, floor, list(STEPS))
    moves = [
        leads_to.get(plan.ahead(state, action), state)
        for state in range(len(floor))
        for action in range(len(STEPS))
    ]
    starts = [leads_to[cell] for cell in floor if cells[cell] == "S"]
    rewards = [ONE * (move == GOAL) for move in moves]
    return TableWorldSpec(len(STEPS), moves, rewards, starts, plan=plan)


def _unframed(rows: list[str]) -> list[str]:
    """Drop the rows and columns of wall around a map, since its edge is a wall anyway."""
    for _ in ("rows", "columns"):
        used = [at for at, row in enumerate(rows) if row.strip("#")] or [0]
        rows = list(map("".join, zip(*rows[used[0] : used[-1] + 1], strict=True)))
    return rows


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
        if strange := [mark for mark in row if mark not in "SF. GH#"]:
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
