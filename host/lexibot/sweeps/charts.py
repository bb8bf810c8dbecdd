"""Arranges a grid of any shape into charts: one axis across, and a line for each of the rest."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lexibot.settings.declarations import spelled
from lexibot.sweeps.wording import shown

CellSummary = dict[str, Any]  # one of `Sweep.cells`
Position = tuple[tuple[str, Any], ...]  # axes with their values

MOST_CHARACTERS = 24  # of a value in a label


class Chart(NamedTuple):
    """Some cells of a sweep, arranged as lines over the values of one axis."""

    fixed: Position  # what its cells have in common
    across: str
    values: list[Any]  # of that axis
    lines: dict[Position, list[CellSummary | None]]  # the cell at each of the values


def label(place: Position) -> str:
    """Word a position in the grid, as in "aco, robots 5"."""
    return ", ".join(
        short(value) if axis == "rule" else f"{spelled(axis)} {short(value)}"
        for axis, value in place
    )


def short(value: Any) -> str:
    """Word a value for a label. A long one is most likely a path, so its end is kept."""
    text = shown(value)
    return text if len(text) <= MOST_CHARACTERS else "…" + text[1 - MOST_CHARACTERS :]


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
        for group in _grouped(cells, varying[:1]).values():
            yield from _split(group, across, others, most)
        return
    values = list(dict.fromkeys(cell.get(across) for cell in cells))
    if all(map(is_number, values)):
        values.sort()
    by_value = {place: {cell.get(across): cell for cell in line} for place, line in lines.items()}
    yield Chart(
        _place(cells[0], [axis for axis in others if axis not in varying]),
        across,
        values,
        {place: [line.get(value) for value in values] for place, line in by_value.items()},
    )


def _grouped(
    cells: Sequence[CellSummary], axes: Sequence[str]
) -> dict[Position, list[CellSummary]]:
    groups: dict[Position, list[CellSummary]] = {}
    for cell in cells:
        groups.setdefault(_place(cell, axes), []).append(cell)
    return groups


def _place(cell: CellSummary, axes: Sequence[str]) -> Position:
    return tuple((axis, cell[axis]) for axis in axes if cell.get(axis) is not None)
