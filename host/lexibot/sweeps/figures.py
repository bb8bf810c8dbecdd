"""A sweep's figures. Each is one panel, so that a narrow page can stack them."""

import textwrap
from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, PercentFormatter
from numpy.typing import NDArray

from lexibot.measures.learning_curve import LearningCurve
from lexibot.reports.curve_figure import draw_curves
from lexibot.reports.figure_kit import COLOURS, PANEL, bare, ink_on
from lexibot.settings.declarations import spelled
from lexibot.sweeps.charts import Chart, Position, abbreviated, is_number, label
from lexibot.sweeps.ranking import CellSummary
from lexibot.sweeps.wording import shown
from lexibot.util.text import share, shortened

MOST_ROWS = 24  # of a heat map with a number in each cell
MOST_CURVES = len(COLOURS)
MOST_MARKS = 10  # values of an axis that each get a tick
WIDE_RANGE = 10  # values that span this factor get a logarithmic scale
# In inches. Margins are worked out from these, since measuring the text doubles a page's time.
WIDTH, HEIGHT = PANEL[0], 1.9
LETTER, LINE_HEIGHT, TITLE, SCALE = 0.08, 0.19, 0.3, 0.47


class Statistic(NamedTuple):
    """One of the numbers that are drawn for each cell."""

    title: str
    key: str
    interval: str  # its ends have this key, with _low and _high; "" if it has none
    colours: str
    is_share: bool = True

    def worded(self, value: float) -> str:
        return share(value) if self.is_share else f"{value:,.0f}"


STATISTICS = (
    Statistic("Runs solved", "success_rate", "success", "Blues"),
    Statistic("Median exchanges until solved", "median_solved_at", "median", "Oranges", False),
    Statistic("Mean efficiency at the end", "mean_efficiency", "", "Greens"),
)


def heat_map(chart: Chart, statistic: Statistic, cells: Sequence[CellSummary]) -> Figure:
    """Draw a statistic of a chart's cells as shades, with its numbers if they fit.

    The shades are scaled to `cells`, so that they mean the same in all of a sweep's maps.
    """
    norm = Normalize(0, 1)
    if not statistic.is_share:
        known = [cell[statistic.key] or 1 for cell in cells if cell["success_rate"]] or [1]
        norm = LogNorm(min(known), 1.01 * max(known))
    values = _measured(list(chart.lines.values()), statistic.key)
    places = abbreviated(list(chart.lines), 14)
    rows = shortened([", ".join(value for _, value in place) for place in places], 22)
    left = 0.35 + _inches(rows)
    numbers = {(y, x): statistic.worded(values[y, x]) for y, x in np.argwhere(~np.isnan(values))}
    room = (WIDTH - left - 0.05) / len(chart.values)
    numbered = len(rows) <= MOST_ROWS and _inches(list(numbers.values())) + 0.05 <= room
    height = max(1, 0.27 * min(len(rows), MOST_ROWS))
    figure, axes = _panel(statistic.title, chart.fixed, height, (left, 0.05 if numbered else 0.95))
    shades = np.ma.masked_invalid(np.clip(values, norm.vmin, None))
    image = axes.imshow(shades, statistic.colours, norm, aspect="auto", interpolation="none")
    if numbered:
        inks = image.cmap(norm(shades.ravel())).reshape(*shades.shape, 4)
        for (y, x), text in numbers.items():
            axes.text(x, y, text, color=ink_on(inks[y, x]), ha="center", va="center")
    else:
        marks = norm.inverse(np.linspace(0, 1, 5))
        bar = figure.colorbar(image, axes.inset_axes((1.03, 0, 0.04, 1)))
        bar.set_ticks(list(marks), labels=list(map(statistic.worded, marks)))
        bar.minorticks_off()
    bare(axes)
    step = ceil(len(rows) / MOST_ROWS)
    axes.set_yticks(range(0, len(rows), step), rows[::step])
    by = dict.fromkeys(spelled(axis) for row in chart.lines for axis, _ in row)
    axes.set_ylabel(shortened([", ".join(by)], int((height + TITLE) / LETTER))[0])
    _name_values(axes, chart, np.arange(len(chart.values)))
    return figure


def curves(chart: Chart, statistic: Statistic) -> Figure:
    """Draw a statistic over a chart's axis, with 95% intervals if it has them.

    If there are too many lines, some are chosen at even steps.
    """
    places = list(chart.lines)
    chosen = np.unique(np.linspace(0, len(places) - 1, MOST_CURVES).round().astype(int))
    places = [places[index] for index in chosen]
    left_out = f" ({len(places)} of {len(chart.lines):,} lines)" * (len(places) < len(chart.lines))
    legend, sides = _Legend.of(places), (0.55 if statistic.is_share else 0.85, 0.25)
    figure, axes = _panel(statistic.title + left_out, chart.fixed, HEIGHT, sides, legend.height)
    numeric = len(chart.values) > 1 and all(map(is_number, chart.values))
    x = np.array(chart.values if numeric else range(len(chart.values)), float)
    ends = [f"{statistic.interval}_{end}" for end in ("low", "high") if statistic.interval]
    for order, (place, colour) in enumerate(zip(places, COLOURS, strict=False)):
        y, *band = (_measured([chart.lines[place]], key)[0] for key in (statistic.key, *ends))
        # Names stand side by side, and are not joined, since nothing lies between two of them.
        at = x if numeric else x + 0.6 * ((order + 0.5) / len(places) - 0.5)
        axes.plot(at, y, "o-" if numeric else "o", color=colour, markersize=3)
        if band and numeric:
            axes.fill_between(at, band[0], band[1], color=colour, alpha=0.2, linewidth=0)
        elif band:
            axes.vlines(at, band[0], band[1], color=colour, linewidth=1.2)
    _scale(axes, statistic)
    if not numeric:
        axes.set_xlim(-0.5, len(x) - 0.5)
    elif len(x) <= MOST_MARKS and x[0] > 0 and np.diff(x).max() > 3 * np.diff(x).min():
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    if numeric and len(x) > MOST_MARKS:
        axes.set_xlabel(spelled(chart.across))
    else:
        _name_values(axes, chart, x)
    legend.draw(figure, axes)
    return figure


def learning(fixed: Position, lines: Mapping[Position, LearningCurve], name: str) -> Figure:
    """Draw one measure of some cells' learning curves."""
    drawn, legend = list(lines.values()), _Legend.of(list(lines))
    title = f"{drawn[0].measure(name).label} over time"
    figure, axes = _panel(title, fixed, HEIGHT, (0.55, 0.25), legend.height)
    draw_curves(axes, drawn, name)
    legend.draw(figure, axes)
    return figure


class _Legend(NamedTuple):
    names: list[str]
    columns: int

    @classmethod
    def of(cls, places: Sequence[Position]) -> "_Legend":
        names = shortened(list(map(label, abbreviated(places, 18))), 46) if len(places) > 1 else []
        return cls(names, max(1, int(WIDTH / (0.55 + _inches(names)))))

    @property
    def height(self) -> float:
        return LINE_HEIGHT * ceil(len(self.names) / self.columns) + 0.1 * bool(self.names)

    def draw(self, figure: Figure, axes: Axes) -> None:
        if self.names:
            spacing: Any = {"borderaxespad": 0, "columnspacing": 1, "handlelength": 1.5}
            figure.legend(axes.lines, self.names, loc="lower left", ncols=self.columns, **spacing)


def _panel(
    title: str, fixed: Position, height: float, sides: tuple[float, float], below: float = 0
) -> tuple[Figure, Axes]:
    """Make a figure whose axes have this height and these margins, in inches.

    Its heading is the title, and what its cells have in common.
    """
    common = textwrap.wrap(label(fixed), int(WIDTH / LETTER))
    whole = below + SCALE + height + TITLE + LINE_HEIGHT * len(common)
    figure = Figure(figsize=(WIDTH, whole))
    for row, line in enumerate([title, *common], 1):
        weight = "bold" if row == 1 else "normal"
        figure.text(0.01, 1 - (LINE_HEIGHT * row - 0.03) / whole, line, weight=weight)
    box = sides[0] / WIDTH, (below + SCALE) / whole, 1 - sum(sides) / WIDTH, height / whole
    axes = figure.add_axes(box)
    axes.xaxis.set_label_coords(0.5, -0.28 / height)  # or matplotlib measures every tick's text
    axes.yaxis.set_label_coords(0.2 / WIDTH, box[1] + box[3] / 2, figure.transFigure)
    return figure, axes


def _inches(texts: Sequence[str]) -> float:
    return LETTER * max(map(len, texts), default=0)


def _name_values(axes: Axes, chart: Chart, places: NDArray[Any]) -> None:
    """Put the chart's values along the axis, leaving out those for which there is no room."""
    room = axes.get_position().width * WIDTH
    names = shortened(list(map(shown, chart.values)), max(9, int(room / LETTER / len(places)) - 1))
    step = ceil(len(names) * (_inches(names) + LETTER) / room - 0.1) or 1
    axes.set_xticks(places[::step], names[::step])
    axes.set_xlabel(spelled(chart.across))


def _scale(axes: Axes, statistic: Statistic) -> None:
    axes.grid(axis="y")
    lowest, highest = axes.dataLim.intervaly
    if statistic.is_share:
        axes.set_ylim(-0.03, 1.03)
    elif 0 < WIDE_RANGE * lowest < highest:
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.yaxis.set_minor_locator(NullLocator())
    else:
        axes.set_ylim(0, 1.05 * max(1, highest))
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1) if statistic.is_share else "{x:,.0f}")


def _measured(lines: Sequence[Sequence[CellSummary | None]], key: str) -> NDArray[np.float64]:
    """Gather one statistic of the cells into an array, with NaN where there is none."""
    return np.array([[cell and cell[key] for cell in line] for line in lines], float)
