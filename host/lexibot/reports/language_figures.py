"""A run's figures that show its language."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axis import Axis
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from lexibot.games.experiment import Experiment
from lexibot.measures.language import dictionary
from lexibot.reports.figure_kit import INK, bare, name_ticks
from lexibot.reports.snapshots import Snapshot
from lexibot.reports.time_figures import HALF_PAGE
from lexibot.util.palette import signal_colour
from lexicore.fixed import NONE, ONE

MOST_LABELS = 16  # along an axis; beyond that, some are left out
LABEL_LENGTH = 16
MOST_TABLES, TABLES_ACROSS = 10, 5


def forming(experiment: Experiment, snapshots: Sequence[Snapshot], title: str) -> Figure:
    """Draw each meaning's commonest signal at each moment, the paler the fewer robots send it."""
    senders = experiment.speakers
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
    axes.set(title=title, xlabel=f"{experiment.round_noun}s played")
    axes.invert_yaxis()
    label_axis(axes.xaxis, [f"{snapshot.rounds:,}" for snapshot in snapshots], most=10)
    label_axis(axes.yaxis, experiment.meaning_names())
    bare(axes)
    return figure


def tables(experiment: Experiment, snapshot: Snapshot, robots: Sequence[str]) -> Figure:
    """Draw the first robots' tables, for a paper; the page draws its own."""
    shown = snapshot.tables[:MOST_TABLES]
    across = min(TABLES_ACROSS, len(shown))
    down = -(-len(shown) // across)
    figure = Figure(figsize=(1.6 + 1.9 * across, 0.3 + 1.9 * down))
    highest = max(1, *(table.max() for table in shown)) / ONE
    for place, table in enumerate(shown):
        axes = figure.add_subplot(down, across, place + 1)
        image = axes.imshow(table / ONE, "Blues", vmin=0, vmax=highest, aspect="auto")
        receives = place >= experiment.speakers
        axes.set(title=robots[place], xlabel="action" if receives else "signal", yticks=[])
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        if receives:
            label_axis(axes.yaxis, [f"signal {signal}" for signal in range(len(table))], most=8)
        elif place % across == 0:
            label_axis(axes.yaxis, experiment.meaning_names(), most=8)
        bare(axes)
    figure.colorbar(image, ax=figure.axes, label="entry")
    return figure


def hearing(counts: NDArray[np.int64]) -> Figure:
    """Draw what was heard for each signal that was sent. The last column counts those missed."""
    figure = Figure(figsize=(HALF_PAGE[0], 3.4))
    axes = figure.subplots()
    shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
    image = axes.imshow(shares, "Blues", vmin=0, vmax=1, aspect="auto")
    for sent, heard in np.argwhere(counts) if len(counts) <= MOST_TABLES else ():
        ink = "white" if shares[sent, heard] > 0.6 else INK
        axes.text(heard, sent, f"{counts[sent, heard]:,}", color=ink, ha="center", va="center")
    axes.set(title="What was heard for what", xlabel="signal heard", ylabel="signal sent")
    names = [str(signal) for signal in range(len(counts))]
    places = range(0, len(names), -(-len(names) // MOST_TABLES))
    axes.set_xticks([*places, len(names)], [*(names[place] for place in places), "none"])
    label_axis(axes.yaxis, names)
    bare(axes)
    figure.colorbar(image, label="share of the signal's sendings", format=PercentFormatter(1))
    return figure


def label_axis(axis: Axis, names: Sequence[str], most: int = MOST_LABELS) -> None:
    """Put names along an axis, and shorten the long ones."""
    cut = [n if len(n) <= LABEL_LENGTH else n[: LABEL_LENGTH - 1] + "…" for n in names]
    name_ticks(axis, cut, most)
