"""The map and the network at a run's end, for a paper. The page's scripts draw their own."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from lexibot.reports.figure_kit import ALARM, LINE, MUTED, PAPER, WASH
from lexibot.util.palette import signal_colour
from lexicore.fixed import NONE

GROUNDS = {"#": "#a5abb3", "H": "#eed5cc", "C": "#eed5cc", "G": "#b8d5ca"}
PATH = "#b7cde7"
MARKERS = "osDH"  # as network.SHAPES
NAME_ROOM = 0.14  # of the picture's side: a robot with a nearer neighbour goes unnamed


def map_figure(facts: dict[str, Any]) -> Figure:
    """Draw what map.js draws at the last moment, from the same facts."""
    rows, moment = facts["rows"], facts["moments"][-1]
    size = np.array([len(rows[0]), len(rows)])
    figure, axes = _stage(size * min(0.6, 30 / size.max()))
    grounds = [[to_rgb(GROUNDS.get(mark, WASH)) for mark in row] for row in rows]
    axes.pcolormesh(grounds, shading="nearest", edgecolor=PAPER)
    steps = [np.fliplr(ends) for ends in moment["path"]]
    axes.add_collection(LineCollection(steps, color=PATH, linewidth=9, capstyle="round"))
    for (y, x), mark in np.ndenumerate([list(row) for row in rows]):
        if mark not in ".#":
            axes.text(x, y - 0.35 * (mark == "S"), facts["marks"][mark], ha="center", va="center")
    for state, signal, moves, on_path, _ in moment["advice"]:
        y, x = facts["cells"][state]
        colour, arrows = signal_colour(signal), "".join(facts["arrows"][move] for move in moves)
        words = f"?{arrows}" if signal == NONE else f"{signal}{arrows or '?'}"
        ink, fill, edge = ("white", colour, "-") if on_path else (MUTED, WASH, "--")
        box = {"boxstyle": "round", "facecolor": fill, "edgecolor": colour, "linestyle": edge}
        axes.text(x, y, words, color=ink, bbox=box, ha="center", va="center")
    return figure


def network_figure(facts: dict[str, Any]) -> Figure:
    """Draw what network.js draws at the last moment, from the same facts."""
    spots, moment = np.array(facts["positions"][-1]), facts["moments"][-1]
    figure, axes = _stage((4.2, 4.2))
    ranks, width = moment["ranks"], min(20, 480 * facts["room"])  # in points
    links = facts["links"][-1] if facts["links"] else []
    for same, colour, style in ((True, MUTED, "-"), (False, ALARM, "--")):
        lines = [spots[[a, b]] for a, b in links if (ranks[a] == ranks[b]) == same]
        axes.add_collection(LineCollection(lines, color=colour, linestyle=style, linewidth=0.6))
    colours = [[*facts["colours"], PAPER][dialect["letter"]] for dialect in moment["dialects"]]
    for spot, rank, rule, label in zip(spots, ranks, facts["rules"], facts["labels"], strict=True):
        fill = colours[rank] if rank < len(colours) else LINE
        axes.plot(*spot, MARKERS[rule % len(MARKERS)], color=fill, mec=MUTED, ms=max(3, width))
        if np.sort(np.linalg.norm(spots - spot, axis=1))[1] > NAME_ROOM:
            above = 0, width / 2 + 3
            axes.annotate(label, spot, above, textcoords="offset points", ha="center", size=7)
    axes.set(xlim=(-0.07, 1.07), ylim=(1.07, -0.07))
    return figure


def _stage(inches: Any) -> tuple[Figure, Axes]:
    figure = Figure(figsize=inches)
    axes = figure.add_subplot(aspect=1, frameon=False, xticks=[], yticks=[])
    axes.invert_yaxis()
    return figure, axes
