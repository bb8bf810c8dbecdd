"""A run's figures that have time along the bottom."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from lexibot.reports.curves import POINTS, Curve, Curves, Timeline
from lexibot.reports.figure_kit import ALARM, COLOURS, MUTED, PANEL
from lexibot.reports.game_page import GamePage
from lexibot.util.text import duration, share

BLUE, ORANGE, GREEN = COLOURS[:3]
FEW_POINTS = 30  # so many are each marked


def learning(page: GamePage, curves: Curves) -> Figure:
    """Plot efficiency and success."""
    figure, axes = _over_run(page, "Efficiency and success")
    rounds, values = curves.efficiency
    if (first := page.first_efficiency()) is not None:
        rounds, values = [0, *rounds], [first, *values]
    _plot(axes, Curve(rounds, values), color=BLUE, label="efficiency", zorder=3)
    figure.set_label(f"Efficiency goes from {share(values[0])} to {share(values[-1])}.")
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
    mark(axes, page.arrivals[:: 1 + len(page.arrivals) // POINTS], "newcomer", "^", GREEN)
    as_shares(axes)
    legend(figure)
    return figure


def information(page: GamePage) -> Figure:
    """Plot the mutual information between meanings and signals."""
    title = f"Mutual information of {page.experiment.meaning_noun} and signal"
    figure, axes = _over_run(page, title)
    curve = Curve([s.rounds for s in page.snapshots], [s.information for s in page.snapshots])
    _plot(axes, curve, color=GREEN, label="in the tables", zorder=3)
    most = math.log2(min(len(page.meanings), page.experiment.signals))
    _level(axes, most, "the most possible")
    axes.set(ylim=(0, 1.06 * most), ylabel="bits")
    figure.set_label(f"{title} goes from {curve.values[0]:.2f} to {curve.values[-1]:.2f} bits.")
    legend(figure)
    return figure


def trial_lengths(page: GamePage, curves: Curves) -> Figure:
    """Plot the number of steps in a trial."""
    figure, axes = _over_run(page, "Steps in a trial")
    _plot(axes, curves.length, color=BLUE)
    _logarithmic(axes, "steps")
    first, last = curves.length.values[0], curves.length.values[-1]
    figure.set_label(f"A trial takes {first:,.0f} steps at first, and {last:,.0f} at the end.")
    return figure


def latency(page: GamePage, curves: Curves, fault_rounds: Sequence[int]) -> Figure:
    """Plot the mean and the worst time that an exchange took, and mark the faults."""
    figure, axes = _over_run(page, "Time that an exchange took")
    for curve, colour, label in (
        (curves.mean_latency, BLUE, "mean"),
        (curves.worst_latency, ORANGE, "worst"),
    ):
        _plot(
            axes, Curve(curve.rounds, [1000 * s for s in curve.values]), color=colour, label=label
        )
    mark(axes, [played + 0.5 for played in fault_rounds], "faults")
    _logarithmic(axes, "ms")
    worst = duration(max(curves.worst_latency.values))
    figure.set_label(f"The time that exchanges took over the run: {worst} at worst.")
    legend(figure)
    return figure


def _over_run(page: GamePage, title: str) -> tuple[Figure, Axes]:
    return over_time(f"{page.experiment.round_noun}s played", page.timeline, title)


def over_time(across: str, timeline: Timeline, title: str) -> tuple[Figure, Axes]:
    """Start a figure with time along the bottom, in the unit that `across` names."""
    figure = Figure(figsize=PANEL)
    axes = figure.subplots()
    axes.set(title=title, xlabel=across)
    if timeline.logarithmic:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        if timeline.rounds < 1000:  # powers of ten alone would be too few
            axes.set_xticks([0, 1, 3, 10, 30, 100, 300])
    else:
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5], integer=True))
    axes.set_xlim(0, 1.02 * timeline.rounds)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="y")
    return figure, axes


def as_shares(axes: Axes) -> None:
    """Scale the upright axis from 0 to 100%."""
    axes.set_ylim(0, 1.04)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def mark(
    axes: Axes, times: Sequence[float], label: str, shape: str = "x", ink: str = ALARM
) -> None:
    """Mark events along the bottom."""
    if times:
        frame = axes.get_xaxis_transform()
        axes.plot(times, [0.04] * len(times), shape, color=ink, ms=4, label=label, transform=frame)


def _plot(axes: Axes, curve: Curve, *, color: str, label: str = "", zorder: int = 2) -> None:
    marker = "o" if len(curve.rounds) <= FEW_POINTS else ""
    axes.plot(*curve, color=color, label=label, zorder=zorder, marker=marker, ms=3, clip_on=False)


def _level(axes: Axes, level: float, label: str) -> None:
    axes.axhline(level, color=MUTED, linewidth=0.9, linestyle=(0, (4, 3)), label=label)


def _logarithmic(axes: Axes, unit: str) -> None:
    axes.set(yscale="log", ylabel=unit)
    low, high = axes.get_ylim()
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1000 * low else (1,)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())


def legend(figure: Figure) -> None:
    """Put the key below the figure."""
    figure.legend(
        loc="outside lower center",
        ncols=3 if len(figure.axes[0].get_legend_handles_labels()[1]) < 4 else 2,
        borderpad=0,
        handlelength=1.2,
        handletextpad=0.4,
        columnspacing=1,
    )
