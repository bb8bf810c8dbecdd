"""A run's figures that show its language."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from lexibot.games.experiment import Experiment
from lexibot.measures.language import Choices, Word, dictionary
from lexibot.reports.figure_kit import ACCENT, INK, PANEL, PAPER, bare, deepening, name_ticks
from lexibot.reports.snapshots import Snapshot
from lexibot.util.palette import signal_colour
from lexibot.util.text import percent, shortened
from lexicore.fixed import NONE, ONE

MOST_LABELS = 16  # along an axis; beyond that, some are left out
MOST_NUMBERED = 6  # signals, in a matrix whose cells show their values
MOST_TABLES, TABLES_ACROSS = 10, 5


def forming(
    times: Sequence[str], moments: Sequence[Choices], meanings: Sequence[str], title: str, x: str
) -> Figure:
    """Draw each meaning's commonest signal at each moment, fainter the fewer robots send it.

    `times` name the moments, and `x` their axis. A moment may have no robots.
    """
    nobody = [Word([NONE], NONE, 0)] * len(meanings)
    rows = list(zip(*(dictionary(choices) or nobody for choices in moments), strict=True))
    shares = [[word.speakers / len(word.signals) for word in row] for row in rows]
    colours = [[to_rgb(signal_colour(word.commonest)) for word in row] for row in rows]
    figure = Figure(figsize=(PANEL[0], max(PANEL[1], 0.8 + 0.17 * min(len(rows), MOST_LABELS))))
    axes = figure.subplots()
    roomy = len(rows) <= MOST_LABELS
    numbered = roomy and len(times) <= 12
    edges = np.arange(len(times) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
    cells = np.dstack([colours, shares])
    axes.pcolormesh(*edges, cells, edgecolor=PAPER, linewidth=2 * numbered, rasterized=not numbered)
    for y, row in enumerate(rows if roomy else ()):
        for at, word in enumerate(row):
            if word.commonest != NONE and (numbered or at == len(row) - 1):
                ink = "white" if numbered and shares[y][at] > 0.7 else INK
                place, side = (at, "center") if numbered else (at + 0.5 + at / 50, "left")
                axes.text(
                    place, y, str(word.commonest), color=ink, weight="bold", ha=side, va="center"
                )
    axes.set(title=title, xlabel=x)
    axes.invert_yaxis()
    ticks = np.unique(np.linspace(0, len(times) - 1, 6).round().astype(int))
    axes.set_xticks(ticks, [times[at] for at in ticks])
    name_ticks(axes.yaxis, meanings, MOST_LABELS, 16)
    bare(axes)
    last = "; ".join(f"{name}: {row[-1].worded}" for name, row in zip(meanings, rows, strict=True))
    figure.set_label(f"{title} over time. At the end, {last}.")
    return figure


def tables(experiment: Experiment, snapshot: Snapshot, robots: Sequence[str]) -> Figure:
    """Draw the first robots' tables, for a paper; the page draws its own."""
    shown = snapshot.tables[:MOST_TABLES]
    titles = shortened(robots[:MOST_TABLES], 18)
    across = min(TABLES_ACROSS, len(shown))
    down = -(-len(shown) // across)
    figure = Figure(figsize=(1.6 + 1.9 * across, 0.3 + 1.9 * down))
    highest = max(1, *(table.max() for table in shown)) / ONE
    for place, table in enumerate(shown):
        axes = figure.add_subplot(down, across, place + 1)
        image = axes.imshow(table / ONE, "Blues", vmin=0, vmax=highest, aspect="auto")
        receives = place >= experiment.speakers
        axes.set(title=titles[place], xlabel="action" if receives else "signal", yticks=[])
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        if receives:
            name_ticks(axes.yaxis, [f"signal {signal}" for signal in range(len(table))], 8)
        elif place % across == 0:
            name_ticks(axes.yaxis, experiment.meaning_names(), 8)
        bare(axes)
    figure.colorbar(image, ax=figure.axes, label="entry")
    return figure


def hearing(counts: NDArray[np.int64]) -> Figure:
    """Draw what was heard for each signal that was sent. The last column counts those missed."""
    figure = Figure(figsize=(PANEL[0], 3.2))
    axes = figure.subplots()
    shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
    image = axes.imshow(shares, deepening(ACCENT), vmin=0, vmax=1, aspect="auto")
    for sent, heard in np.argwhere(counts) if len(counts) <= MOST_NUMBERED else ():
        ink = "white" if shares[sent, heard] > 0.6 else INK
        often = percent(shares[sent, heard]) if shares[sent, heard] >= 0.01 else "<1%"
        axes.text(heard, sent, often, color=ink, ha="center", va="center")
    axes.set(title="What was heard for what", xlabel="signal heard", ylabel="signal sent")
    names = [str(signal) for signal in range(len(counts))]
    step = -(-len(names) // 8)
    places = range(0, len(names) - step + 1, step)  # which leaves room for the last label
    axes.set_xticks([*places, len(names)], [*(names[place] for place in places), "none"])
    name_ticks(axes.yaxis, names, MOST_LABELS)
    bare(axes)
    figure.colorbar(image, label="share of the signal's sendings", format=PercentFormatter(1))
    sent, right, missed = counts.sum(), counts.trace(), counts[:, -1].sum()
    figure.set_label(f"Of {sent:,} signals, {right:,} were heard as sent and {missed:,} missed.")
    return figure
