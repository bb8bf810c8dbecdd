"""A sweep's heat maps and curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, PercentFormatter
from numpy.typing import NDArray

from lexibot.reports.figure_kit import COLOURS, INK, LINE, bare, name_ticks
from lexibot.settings.declarations import spelled
from lexibot.sweeps.charts import CellSummary, Chart, is_number, label, short
from lexibot.util.text import share

WIDTH = 11.0
MOST_ROWS, MOST_COLUMNS = 24, 10  # of a heat map with a number in each cell
MOST_CURVES = len(COLOURS)
WIDE_RANGE = 10  # values that span this factor get a logarithmic scale
SUCCESS, MEDIAN = "Runs solved", "Median exchanges of the solved runs"


def heat_maps(chart: Chart, cells: Sequence[CellSummary]) -> Figure:
    """Draw a chart's success and median as heat maps.

    The shades are scaled to `cells`, so that they mean the same in all of a sweep's maps.
    """
    rows = len(chart.lines)
    figure = _figure(chart, 1.2 + 0.3 * min(rows, MOST_ROWS))
    left, right = figure.subplots(1, 2, sharey=True)
    medians = [cell["median_solved_at"] or 1 for cell in cells if cell["success_rate"]] or [1]
    scale = LogNorm(min(medians), 1.01 * max(medians))
    maps: list[tuple[Axes, str, str, str, Normalize, Any]] = [
        (left, SUCCESS, "success_rate", "Blues", Normalize(0, 1), share),
        (right, MEDIAN, "median_solved_at", "Oranges", scale, "{:,.0f}".format),
    ]
    for axes, title, measure, colours, norm, worded in maps:
        values = _measured(list(chart.lines.values()), measure)
        shades = np.clip(values, norm.vmin, None)
        image = axes.imshow(shades, colours, norm, aspect="auto", interpolation="none")
        if rows <= MOST_ROWS and len(chart.values) <= MOST_COLUMNS:
            for y, x in np.argwhere(~np.isnan(values)):
                ink = "white" if norm(shades[y, x]) > 0.6 else INK
                axes.text(x, y, worded(values[y, x]), color=ink, size=8, ha="center", va="center")
        else:
            marks = norm.inverse(np.linspace(0, 1, 5))
            bar = figure.colorbar(image, aspect=30)
            bar.set_ticks(list(marks), labels=list(map(worded, marks)))
            bar.minorticks_off()
        axes.set(title=title, xlabel=spelled(chart.across), facecolor=LINE)
        bare(axes)
        name_ticks(axes.xaxis, list(map(short, chart.values)), MOST_COLUMNS)
    name_ticks(left.yaxis, list(map(label, chart.lines)), MOST_ROWS)
    return figure


def curves(chart: Chart) -> Figure:
    """Draw a chart's success and median as curves, with 95% intervals.

    If there are too many lines, some are chosen at even steps.
    """
    figure = _figure(chart, 3.3)
    left, right = figure.subplots(1, 2, sharex=True)
    places = list(chart.lines)
    chosen = np.unique(np.linspace(0, len(places) - 1, MOST_CURVES).round().astype(int))
    numeric = len(chart.values) > 1 and all(map(is_number, chart.values))
    x = np.array(chart.values if numeric else range(len(chart.values)), float)
    for order, index in enumerate(chosen):
        line = [chart.lines[places[index]]]
        for axes, middle in ((left, "success_rate"), (right, "median_solved_at")):
            kind = middle.partition("_")[0]
            y, low, high = (_measured(line, m)[0] for m in (middle, f"{kind}_low", f"{kind}_high"))
            style: Any = {"color": COLOURS[order], "marker": "o", "markersize": 3}
            if numeric:
                axes.plot(x, y, **style)
                axes.fill_between(x, low, high, color=COLOURS[order], alpha=0.15, linewidth=0)
                if len(x) <= MOST_COLUMNS:
                    axes.vlines(x, low, high, color=COLOURS[order], linewidth=0.6)
            else:  # side by side, since nothing lies between two names
                beside = x + 0.6 * ((order + 0.5) / len(chosen) - 0.5)
                axes.plot(beside, y, linestyle="", **style)
                axes.vlines(beside, low, high, color=COLOURS[order], linewidth=1.2)
    _scale(left, right, chart, x if numeric else None)
    if len(places) > 1:
        title = f"{len(chosen)} of {len(places):,} lines" if len(chosen) < len(places) else None
        names = [label(places[index]) for index in chosen]
        figure.legend(left.lines, names, loc="outside right center", title=title)
    return figure


def _scale(left: Axes, right: Axes, chart: Chart, numbers: NDArray[Any] | None) -> None:
    left.set(title=SUCCESS, ylim=(-0.03, 1.03))
    left.yaxis.set_major_formatter(PercentFormatter(1))
    right.set(title=MEDIAN)
    lowest, highest = right.dataLim.intervaly
    if 0 < WIDE_RANGE * lowest < highest:
        right.set_yscale("log")
        right.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
        right.yaxis.set_minor_formatter(NullFormatter())
    else:
        right.set_ylim(0, 1.05 * max(1, highest))
        right.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    right.yaxis.set_major_formatter("{x:,.0f}")
    if numbers is None:
        name_ticks(left.xaxis, list(map(short, chart.values)), MOST_COLUMNS)
        left.set_xlim(-0.5, len(chart.values) - 0.5)
    elif len(numbers) <= MOST_COLUMNS:
        if numbers[0] > 0 and np.diff(numbers).max() > 3 * np.diff(numbers).min():
            left.set(xscale="log")
            left.xaxis.set_ticks([], minor=True)
        left.set_xticks(numbers, list(map(short, chart.values)))
    for axes in (left, right):
        axes.set_xlabel(spelled(chart.across))
        axes.grid(axis="y")


def _figure(chart: Chart, height: float) -> Figure:
    figure = Figure(figsize=(WIDTH, height + 0.3 * bool(chart.fixed)))
    if chart.fixed:
        figure.suptitle(label(chart.fixed), x=0.005, ha="left", size=11)
    return figure


def _measured(lines: Sequence[Sequence[CellSummary | None]], measure: str) -> NDArray[np.float64]:
    """Gather one statistic of the cells into an array, with NaN where there is none."""
    return np.array([[cell and cell[measure] for cell in line] for line in lines], float)
