"""Arranges a grid of any shape into charts: one axis across, and a line for each of the rest."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lexibot.settings.declarations import spelled
from lexibot.sweeps.ranking import CellSummary
from lexibot.sweeps.wording import shown
from lexibot.util.text import shortened

Position = tuple[tuple[str, Any], ...]  # axes with their values

FEW_GROUPS = 4  # up to so many stay apart; more are packed together


class Chart(NamedTuple):
    """Some cells of a sweep, arranged as lines over the values of one axis."""

    fixed: Position  # what its cells have in common
    across: str
    values: list[Any]  # of that axis
    lines: dict[Position, list[CellSummary | None]]  # the cell at each of the values


def label(place: Position) -> str:
    """Word a position in the grid, as in "aco, robots 5"."""
    return ", ".join(
        shown(value) if axis == "rule" else f"{spelled(axis)} {shown(value)}"
        for axis, value in place
    )


def abbreviated(places: Sequence[Position], most: int) -> list[Position]:
    """Cut the positions' values to `most` characters, keeping what tells each from its axis's."""
    values: dict[str, list[str]] = {}
    for axis, value in dict.fromkeys(pair for place in places for pair in place):
        values.setdefault(axis, []).append(shown(value))
    short = {a: dict(zip(v, shortened(v, most), strict=True)) for a, v in values.items()}
    return [tuple((axis, short[axis][shown(value)]) for axis, value in place) for place in places]


def is_number(value: Any) -> bool:
    """Tell whether a value is a number. True and False are not."""
    return type(value) in (int, float)


def charts(cells: Sequence[CellSummary], axes: Sequence[str], most_lines: int) -> Iterator[Chart]:
    """Divide the cells among charts, so that each is in exactly one.

    A chart has more than `most_lines` only if a single axis makes them all.
    """
    axes = list(axes) or ["rule"]
    while cells:
        across = max(reversed(axes), key=lambda axis: _fitness(cells, axis))
        others = [axis for axis in axes if axis != across]
        having = [cell for cell in cells if cell.get(across) is not None] or cells
        yield from _split(having, across, others, most_lines)
        cells = [] if having is cells else [cell for cell in cells if cell.get(across) is None]


def families(
    cells: Sequence[CellSummary], axes: Sequence[str], most: int
) -> Iterator[tuple[Position, dict[Position, CellSummary]]]:
    """Divide the cells into groups of up to `most`, keeping rival rules together.

    Yield what a group's cells have in common, and each of them by what sets it apart.
    """
    shared = [
        axis for axis in axes if axis != "rule" and all(c.get(axis) is not None for c in cells)
    ]
    parts: list[list[CellSummary]] = [[]]
    groups = _grouped(cells, shared if "rule" in axes else shared[:-1]).values()
    for rivals in groups:
        if len(groups) <= FEW_GROUPS:
            parts.append([])
        for at in range(0, len(rivals), most):
            if len(parts[-1]) + len(some := rivals[at : at + most]) > most:
                parts.append([])
            parts[-1] += some
    for part in filter(None, parts):
        varying = [axis for axis in axes if len({cell.get(axis) for cell in part}) > 1]
        fixed = position(part[0], [axis for axis in axes if axis not in varying])
        yield fixed, {position(cell, varying): cell for cell in part}


def _fitness(cells: Sequence[CellSummary], axis: str) -> tuple[bool, int]:
    """Rate an axis as the one to draw across: numbers are best, and then many values."""
    values = {cell.get(axis) for cell in cells} - {None}
    return len(values) > 1 and all(map(is_number, values)), len(values)


def _split(
    cells: Sequence[CellSummary], across: str, others: list[str], most: int
) -> Iterator[Chart]:
    varying = [axis for axis in others if len({cell.get(axis) for cell in cells}) > 1]
    lines = _grouped(cells, varying)
    if len(lines) > most and len(varying) > 1:
        fewest = min((_grouped(cells, [axis]) for axis in varying), key=len)
        for group in fewest.values():
            yield from _split(group, across, others, most)
        return
    values = list(dict.fromkeys(cell.get(across) for cell in cells))
    if all(map(is_number, values)):
        values.sort()
    by_value = {place: {cell.get(across): cell for cell in line} for place, line in lines.items()}
    yield Chart(
        position(cells[0], [axis for axis in others if axis not in varying]),
        across,
        values,
        {place: [line.get(value) for value in values] for place, line in by_value.items()},
    )


def _grouped(
    cells: Sequence[CellSummary], axes: Sequence[str]
) -> dict[Position, list[CellSummary]]:
    groups: dict[Position, list[CellSummary]] = {}
    for cell in cells:
        groups.setdefault(position(cell, axes), []).append(cell)
    return groups


def position(cell: CellSummary, axes: Sequence[str]) -> Position:
    """Return the cell's values on those of the axes that apply to it."""
    return tuple((axis, cell[axis]) for axis in axes if cell.get(axis) is not None)
