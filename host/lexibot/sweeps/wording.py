"""A sweep's cells in words, for the terminal and the page alike."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from lexibot.measures.measure import Measure
from lexibot.settings.declarations import spelled
from lexibot.sweeps.ranking import CellSummary
from lexibot.sweeps.results import Sweep
from lexibot.util.text import share

NOTHING = "–"
ABOUT_RATIOS = (
    "A ratio is the median of the exchanges until solved, over the first rule's on the same seeds,"
    " with unsolved runs as the longest. Below 1 is faster."
)

_Columns = dict[str, Callable[[CellSummary], str]]  # by their headings


def shown(value: Any) -> str:
    """Word a setting's value."""
    if isinstance(value, bool):
        return str(value).lower()
    return NOTHING if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def cell_table(sweep: Sweep, cells: Sequence[CellSummary], means: Sequence[str]) -> list[list[str]]:
    """Return the headings, and a row with each cell's results and the means of these measures."""
    columns: _Columns = {
        "runs": lambda cell: f"{cell['runs']:,}",
        "solved": _solved,
        "median exchanges of the solved": _median,
    }
    if "ratio" in cells[0]:
        columns["ratio to the first rule"] = _ratio
    return _table(sweep, cells, columns, means)


def means_table(sweep: Sweep, cells: Sequence[CellSummary]) -> list[list[str]]:
    """Return the headings, and a row with each cell's means."""
    return _table(sweep, cells, {}, [m.name for m in sweep.plan.measures if not m.total])


def _table(
    sweep: Sweep, cells: Sequence[CellSummary], columns: _Columns, means: Sequence[str]
) -> list[list[str]]:
    axes = sweep.plan.axes
    for measure in sweep.plan.measures:
        if measure.name in means and any(c.get(measure.statistic) is not None for c in cells):
            columns[f"mean {measure.title[0].lower()}{measure.title[1:]}"] = partial(_mean, measure)
    rows = [["cell", *map(spelled, axes), *columns]]
    for cell in cells:
        results = (worded(cell) for worded in columns.values())
        rows.append([str(cell["cell"]), *(shown(cell.get(axis)) for axis in axes), *results])
    return rows


def _mean(measure: Measure, cell: CellSummary) -> str:
    return NOTHING if cell[measure.statistic] is None else measure.worded(cell[measure.statistic])


def _solved(cell: CellSummary) -> str:
    shares = (share(cell[f"success_{end}"]) for end in ("rate", "low", "high"))
    return "{} [{}, {}]".format(*shares) if cell["runs"] else NOTHING


def _median(cell: CellSummary) -> str:
    text = f"{cell['median_solved_at']:,.0f}" if cell["solved_runs"] else NOTHING
    if cell["median_low"] is not None:
        text += f" [{cell['median_low']:,.0f}, {cell['median_high']:,.0f}]"
    return text


def _ratio(cell: CellSummary) -> str:
    def worded(value: float | None) -> str:
        return "inf" if value is None else f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"

    if cell["ratio"] is None or cell["ratio_to"] == cell["cell"]:
        return NOTHING if cell["ratio"] is None else "1"
    text = {"at least": ">=", "at most": "<="}.get(cell["ratio_bound"], "") + worded(cell["ratio"])
    if cell["ratio_low"] is not None:
        text += f" [{worded(cell['ratio_low'])}, {worded(cell['ratio_high'])}]"
    return text
