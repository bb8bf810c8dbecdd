"""The figures of the `lexicon` reproduction."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lexibot.measures.statistics import Estimate
from lexibot.papers.findings import Plate
from lexibot.papers.lexicon_cells import PlayedSeries

_AXIS_LABELS = {"meanings": "meanings × signals", "rho": "ρ", "delta": "Δ"}


def plates(
    rules: list[PlayedSeries], readings: list[PlayedSeries], parameters: list[PlayedSeries]
) -> list[Plate]:
    """Return the reproduction's figures, ready to be drawn."""
    return [
        Plate(
            "rules",
            "Lexicon size and team size",
            "Bands are 95% intervals. Rounds are the median of the solved runs, counted to the"
            " first of the three rounds at 100% efficiency, and left out where fewer than six were"
            " solved. A round is 10 acts for five robots and 45 for ten.",
            partial(_panels, rules),
        ),
        Plate(
            "parameters",
            "The effect of ρ and Δ",
            "An update moves an entry by up to 1 − ρ, or by Δ.",
            partial(_panels, parameters),
        ),
        Plate(
            "readings",
            "Other readings of the incremental rule",
            "The paper allows a failure to change nothing (β 0), and does not say how it"
            " normalises.",
            partial(_panels, readings),
        ),
    ]


def _panels(pair: Sequence[PlayedSeries]) -> Figure:
    figure = Figure(figsize=(7.0, 4.6))
    panels = figure.subplots(2, len(pair), sharex="col", sharey="row")
    for (upper, lower), played in zip(panels.T, pair, strict=True):
        series = played.series
        for robots, cells in played.cells.items():
            _curve(upper, [cell.success for cell in cells], f"{robots} robots")
            _curve(lower, [cell.rounds for cell in cells], f"{robots} robots")
        upper.set(title=series.title, ylim=(-3, 103))
        lower.set(xlabel=_AXIS_LABELS[series.varied])
        lower.set_xticks(range(len(series.values)), series.labels)
    panels[0, 0].set(ylabel="runs solved (%)")
    panels[0, 0].legend()
    panels[1, 0].set(ylabel="rounds to consensus", ylim=(0, None))
    return figure


def _curve(axes: Axes, estimates: Sequence[Estimate | None], label: str) -> None:
    value, low, high = np.array([estimate or [np.nan] * 3 for estimate in estimates]).T
    axes.plot(value, "o-", markersize=3, label=label)
    axes.fill_between(range(len(value)), low, high, alpha=0.15)
    axes.grid(visible=True, axis="y")
