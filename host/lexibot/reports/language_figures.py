"""A run's figures that show its language."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lexibot.games.experiment import Experiment
from lexibot.games.language import dictionary, meaning_names
from lexibot.games.phrases import ROUND
from lexibot.reports.figures import ALARM, INK, LINE, MUTED
from lexibot.reports.snapshots import Snapshot, misunderstandings, steps_forward
from lexibot.reports.time_figures import HALF_PAGE
from lexibot.util.palette import signal_colour
from lexicore.fixed import NONE, ONE

MOST_LABELS = 16  # along an axis; beyond that, some are left out
LABEL_LENGTH = 16
MOST_TABLES, TABLES_ACROSS = 10, 5


def forming(experiment: Experiment, snapshots: Sequence[Snapshot]) -> Figure:
    """Each meaning's commonest signal at each moment, the paler the fewer send it."""
    lexicon = experiment.settings.game == "lexicon"
    senders = experiment.settings.robots if lexicon else 1
    columns = [dictionary(snapshot.choices[:senders]) for snapshot in snapshots]
    rows = list(zip(*columns, strict=True))
    figure = Figure(figsize=HALF_PAGE)
    axes = figure.subplots()
    colours = [
        [(*to_rgb(signal_colour(word.commonest)), word.speakers / senders) for word in row]
        for row in rows
    ]
    roomy = len(rows) <= MOST_LABELS
    numbered = roomy and len(columns) <= MOST_LABELS
    edges = np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
    axes.pcolormesh(
        *edges,
        np.array(colours),
        edgecolor="white",
        linewidth=2 * numbered,
        rasterized=not numbered,
    )
    for y, row in enumerate(rows if roomy else ()):
        for x, word in enumerate(row):
            if word.commonest != NONE and (numbered or x == len(row) - 1):
                inside = "white" if word.speakers > 0.7 * senders else INK
                axes.text(
                    x if numbered else x + 0.8,
                    y,
                    str(word.commonest),
                    color=inside if numbered else signal_colour(word.commonest),
                    weight="bold",
                    ha="center" if numbered else "left",
                    va="center",
                )
    axes.set(
        title="The commonest signal for each meaning" if lexicon else "The signal for each state",
        xlabel=f"{ROUND[experiment.settings.game]}s played",
    )
    axes.invert_yaxis()
    _label(axes.xaxis, [f"{snapshot.rounds:,}" for snapshot in snapshots], most=10)
    _label(axes.yaxis, meaning_names(experiment))
    _bare(axes)
    return figure


def disagreement(
    experiment: Experiment, snapshots: Sequence[Snapshot], robots: Sequence[str]
) -> Figure:
    """At the start, shortly before the signals settled, and at the end."""
    settled = next(at for at, s in enumerate(snapshots) if s.choices == snapshots[-1].choices)
    moments = sorted({0, round(0.6 * settled), len(snapshots) - 1})
    figure = Figure(figsize=(1.6 + 3 * len(moments), 3.4))
    panels = figure.subplots(1, len(moments), sharey=True, squeeze=False)[0]
    shades = LinearSegmentedColormap.from_list("", ["#fdf8f3", "#f2c29b", ALARM]).with_extremes(
        bad=LINE
    )
    for axes, moment in zip(panels, moments, strict=True):
        snapshot = snapshots[moment]
        image = axes.imshow(misunderstandings(experiment, snapshot), shades, vmin=0, vmax=1)
        title = f"After round {snapshot.rounds:,}" if snapshot.rounds else "At the start"
        axes.set(title=title, xlabel="listener")
        _label(axes.xaxis, robots, most=12)
        axes.tick_params("x", labelrotation=90)
        _bare(axes)
    _label(panels[0].yaxis, robots, most=12)
    panels[0].set_ylabel("speaker")
    figure.colorbar(image, label="meanings misunderstood", format=PercentFormatter(1))
    return figure


def wiring(experiment: Experiment, snapshot: Snapshot) -> Figure:
    """States to signals to actions, under the greedy policies."""
    (states, signals), (_, actions) = experiment.shapes
    sent, taken = snapshot.choices
    forward = steps_forward(experiment)
    tallest = max(states, signals, actions)
    figure = Figure(figsize=(HALF_PAGE[0], max(HALF_PAGE[1], 0.6 + 0.17 * tallest)))
    axes = figure.subplots()

    def spot(column: int, index: int) -> tuple[int, float]:
        return column, -(index + 0.5) / (states, signals, actions)[column]

    def wire(column: int, start: int, end: int, signal: int, style: str = "-") -> None:
        points = zip(spot(column, start), spot(column + 1, end), strict=True)
        axes.plot(*points, style, color=signal_colour(signal), linewidth=1.6)

    for state, signal in enumerate(sent):
        if signal != NONE:
            helps = taken[signal] != NONE and (forward is None or forward[state, taken[signal]])
            wire(0, state, signal, signal, "-" if helps else ":")
    for signal in sorted(set(sent) - {NONE}):
        if taken[signal] != NONE:
            wire(1, signal, taken[signal], signal)
    for column, count in enumerate((states, signals, actions)):
        for index in range(count):
            colour = signal_colour(index) if column == 1 else MUTED
            box = {"boxstyle": "round,pad=0.18", "facecolor": colour, "linewidth": 0}
            style: Any = {"color": "white", "size": 8, "ha": "center", "va": "center"}
            axes.text(*spot(column, index), f" {index} ", bbox=box, **style)
    axes.set(title="From state to signal to action", xlim=(-0.15, 2.15), ylim=(-1, 0), yticks=[])
    axes.set_xticks(range(3), ["state", "signal", "action"])
    _bare(axes)
    return figure


def tables(experiment: Experiment, snapshot: Snapshot, robots: Sequence[str]) -> Figure:
    """The first robots' tables, for a paper; the page draws its own."""
    shown = snapshot.tables[:MOST_TABLES]
    across = min(TABLES_ACROSS, len(shown))
    down = -(-len(shown) // across)
    figure = Figure(figsize=(1.6 + 1.9 * across, 0.3 + 1.9 * down))
    highest = max(1, *(table.max() for table in shown)) / ONE
    lexicon = experiment.settings.game == "lexicon"
    for place, table in enumerate(shown):
        axes = figure.add_subplot(down, across, place + 1)
        image = axes.imshow(table / ONE, "Blues", vmin=0, vmax=highest, aspect="auto")
        receives = not lexicon and place == 1
        axes.set(title=robots[place], xlabel="action" if receives else "signal", yticks=[])
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        if receives:
            _label(axes.yaxis, [f"signal {signal}" for signal in range(len(table))], most=8)
        elif place % across == 0:
            _label(axes.yaxis, meaning_names(experiment), most=8)
        _bare(axes)
    figure.colorbar(image, ax=figure.axes, label="entry")
    return figure


def _label(axis: Axis, names: Sequence[str], most: int = MOST_LABELS) -> None:
    places = range(0, len(names), -(-len(names) // most))
    cut = [n if len(n) <= LABEL_LENGTH else n[: LABEL_LENGTH - 1] + "…" for n in names]
    axis.set_ticks(places, [cut[place] for place in places])


def _bare(axes: Axes) -> None:
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelcolor=INK)
