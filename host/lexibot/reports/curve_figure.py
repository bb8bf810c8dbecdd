"""Learning curves, drawn with their bands."""

from collections.abc import Mapping, Sequence
from math import ceil
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lexibot.errors import BadInput
from lexibot.measures.learning_curve import LearningCurve
from lexibot.measures.measure import EFFICIENCY, Measure
from lexibot.reports.figure_kit import COLOURS, save_figure, styled
from lexibot.util.outputs import FIGURES, Format, Output

LONG = 50  # rounds, beyond which time may be drawn logarithmically
_DASHES = ("-", "--", ":", "-.")  # for when the colours run out


def plot_curves(
    curves: LearningCurve | Mapping[str, LearningCurve],
    measures: str | Sequence[str] = (),
    out: str | Path | None = None,
) -> Figure:
    """Draw a learning curve, or several by their names, as a matplotlib figure.

    It has a panel for each of the `measures`, by default all that the curves have in common.
    `out` names a PNG, SVG or PDF file to save it in.
    """
    named = dict(curves) if isinstance(curves, Mapping) else {"": curves}
    if not named or not all(isinstance(curve, LearningCurve) for curve in named.values()):
        raise BadInput("give a simulation's curve, or a dictionary of curves without any None")
    first, *others = named.values()
    shared = [name for name in first.measures if all(name in curve.measures for curve in others)]
    names = ([measures] if isinstance(measures, str) else measures) or shared
    columns = 2 if len(names) == 4 else min(3, len(names))
    rows = ceil(len(names) / columns)
    with styled():
        figure = Figure(figsize=(max(4.2, 3.3 * columns), 2.5 * rows + 0.3 * bool(others)))
        for place, name in enumerate(names, 1):
            axes = figure.add_subplot(rows, columns, place, title=first.measure(name).title)
            draw_curves(axes, list(named.values()), name)
        if any(named):
            lines, labels = figure.axes[0].lines, list(map(str, named))
            figure.legend(lines, labels, loc="outside lower center", ncols=1 + columns)
        if out:
            save_figure(figure, Output(out, figure_format(out)))
    return figure


def figure_format(path: str | Path) -> Format:
    """Choose a figure's format by its file's name."""
    for format in FIGURES:
        if Path(path).suffix.lower() in format.suffixes:
            return format
    raise BadInput(f"a figure is PNG, SVG or PDF; name a .png, .svg or .pdf file, not {path}")


def draw_curves(axes: Axes, curves: Sequence[LearningCurve], name: str) -> None:
    """Draw one measure of some curves. Each keeps its last values until the longest ends."""
    end = max(int(curve.rounds[-1]) for curve in curves)
    for order, curve in enumerate(curves):
        rounds = np.append(curve.rounds, end)
        mean, low, high = (np.append(line, line[-1]) for line in curve[name])
        lap, place = divmod(order, len(COLOURS))
        axes.plot(rounds, mean, color=COLOURS[place], linestyle=_DASHES[lap % len(_DASHES)])
        axes.fill_between(rounds, low, high, color=COLOURS[place], alpha=0.2, linewidth=0)
    if end > max(LONG, 10 * min(map(_rounds_to_learn, curves))):
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda x, _: f"{x / 1e6:g}M" if x >= 1e6 else f"{x:,.0f}")
    axes.set(xlim=(0, end), xlabel=f"{curves[0].round_noun}s played")
    _scale(axes, curves[0].measure(name))


def _rounds_to_learn(curve: LearningCurve) -> float:
    """When efficiency first came within a tenth of its highest; never, if it began there."""
    mean = np.nan_to_num(curve[EFFICIENCY.name].mean)
    return float(curve.rounds[np.argmax(mean >= 0.9 * mean.max())]) or np.inf


def _scale(axes: Axes, measure: Measure) -> None:
    axes.grid(axis="y")
    if measure.out_of:
        axes.set_ylim(-0.03, 1.03)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    else:
        axes.set_ylim(0, 1.05 * max(1, axes.dataLim.y1))
