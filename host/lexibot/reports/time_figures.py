"""A run's figures that have time along the bottom."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from lexibot.games.experiment import Experiment
from lexibot.reports.curves import Curve, Curves, Timeline
from lexibot.reports.figure_kit import ALARM, COLOURS, MUTED
from lexibot.reports.game_page import GamePage
from lexibot.reports.snapshots import Snapshot

HALF_PAGE = (5.2, 2.9)
BLUE, ORANGE, GREEN = COLOURS[:3]
FEW_POINTS = 30  # so many are each marked


def learning(page: GamePage, timeline: Timeline, curves: Curves) -> Figure:
    """Plot efficiency and success."""
    figure, axes = _over_time(page.experiment, timeline, "Efficiency and success")
    _plot(axes, curves.efficiency, color=BLUE, label="efficiency", zorder=3)
    axes.stairs(
        curves.success.values,
        [0, *curves.success.rounds],
        baseline=None,
        color=ORANGE,
        linewidth=1.3,
        label=page.success_label,
    )
    if chance := page.chance_level():
        _level(axes, chance, "chance")
    axes.set_ylim(0, 1.04)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _legend(figure)
    return figure


def information(
    experiment: Experiment, timeline: Timeline, snapshots: Sequence[Snapshot]
) -> Figure:
    """Plot the mutual information between meanings and signals."""
    title = f"Mutual information between {experiment.meaning_noun} and signal"
    figure, axes = _over_time(experiment, timeline, title)
    curve = Curve([s.rounds for s in snapshots], [s.information for s in snapshots])
    _plot(axes, curve, color=GREEN, label="in the tables", zorder=3)
    most = math.log2(min(experiment.shapes[0]))
    _level(axes, most, "the most possible")
    axes.set(ylim=(0, 1.06 * most or 1), ylabel="bits")
    _legend(figure)
    return figure


def trial_lengths(experiment: Experiment, timeline: Timeline, curves: Curves) -> Figure:
    """Plot the number of steps in a trial."""
    figure, axes = _over_time(experiment, timeline, "Steps in a trial")
    _plot(axes, curves.length, color=BLUE)
    _logarithmic(axes, "steps")
    return figure


def latency(
    experiment: Experiment, timeline: Timeline, curves: Curves, fault_rounds: Sequence[int]
) -> Figure:
    """Plot the mean and the worst time that an exchange took, and mark the faults."""
    figure, axes = _over_time(experiment, timeline, "Time that an exchange took")
    for curve, colour, label in (
        (curves.mean_latency, BLUE, "mean"),
        (curves.worst_latency, ORANGE, "worst"),
    ):
        _plot(
            axes, Curve(curve.rounds, [1000 * s for s in curve.values]), color=colour, label=label
        )
    if fault_rounds:
        axes.plot(
            [played + 0.5 for played in fault_rounds],
            [0.03] * len(fault_rounds),
            "x",
            color=ALARM,
            label="faults",
            transform=axes.get_xaxis_transform(),
        )
    _logarithmic(axes, "ms")
    _legend(figure)
    return figure


def _over_time(experiment: Experiment, timeline: Timeline, title: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=HALF_PAGE)
    axes = figure.subplots()
    axes.set(title=title, xlabel=f"{experiment.round_noun}s played")
    if timeline.logarithmic:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlim(0, 1.02 * timeline.rounds)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="y")
    return figure, axes


def _plot(axes: Axes, curve: Curve, *, color: str, label: str = "", zorder: int = 2) -> None:
    marker = "o" if len(curve.rounds) <= FEW_POINTS else ""
    axes.plot(*curve, color=color, label=label, zorder=zorder, marker=marker, markersize=4)


def _level(axes: Axes, level: float, label: str) -> None:
    axes.axhline(level, color=MUTED, linewidth=0.9, linestyle=(0, (4, 3)), label=label)


def _logarithmic(axes: Axes, unit: str) -> None:
    axes.set(yscale="log", ylabel=unit)
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())


def _legend(figure: Figure) -> None:
    figure.legend(loc="outside lower center", ncols=3, borderpad=0)
