"""A sweep's cells in words, for the terminal and the page alike."""

from typing import Any

from lexibot.settings.declarations import spelled
from lexibot.sweeps.results import Sweep
from lexibot.util.text import share

NOTHING = "–"


def shown(value: Any) -> str:
    """Word a setting's value."""
    if isinstance(value, bool):
        return str(value).lower()
    return NOTHING if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def cell_table(sweep: Sweep, most: int, *, means: bool = False) -> list[list[str]]:
    """Return the headings, and a row of text for each of the first cells.

    With `means`, there is also a column for the mean of each measure.
    """
    axes, cells = sweep.plan.axes, sweep.cells[:most]
    measures = [
        measure
        for measure in sweep.plan.measures
        if means and not measure.total and any(cell.get(measure.statistic) for cell in cells)
    ]
    rows = [["cell", *map(spelled, axes), "runs", "solved", "median solved_at of the solved"]]
    rows[0] += (f"mean {measure.name}" for measure in measures)
    for cell in cells:
        solved = median = NOTHING
        if cell["runs"]:
            rate, low, high = (share(cell[f"success_{end}"]) for end in ("rate", "low", "high"))
            solved = f"{rate} [{low}, {high}]"
        if cell["solved_runs"]:
            median = f"{cell['median_solved_at']:,.0f}"
        if cell["median_low"] is not None:
            median += f" [{cell['median_low']:,.0f}, {cell['median_high']:,.0f}]"
        place = (shown(cell.get(axis)) for axis in axes)
        rows.append([str(cell["cell"]), *place, f"{cell['runs']:,}", solved, median])
        rows[-1] += (
            NOTHING if cell[m.statistic] is None else m.worded(cell[m.statistic]) for m in measures
        )
    return rows
