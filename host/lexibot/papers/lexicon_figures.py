"""The figures of the `lexicon` reproduction."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from lexibot.papers.findings import Panel, Plate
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
            _panels(rules),
        ),
        Plate(
            "parameters",
            "The effect of ρ and Δ",
            "An update moves an entry by up to 1 − ρ, or by Δ.",
            _panels(parameters),
        ),
        Plate(
            "readings",
            "Other readings of the incremental rule",
            "The paper allows a failure to change nothing (β 0), and does not say how it"
            " normalises.",
            _panels(readings),
        ),
    ]


def _panels(pair: Sequence[PlayedSeries]) -> list[Panel]:
    cells = (cell for played in pair for row in played.cells.values() for cell in row)
    scales = [("success", "runs solved (%)", 100.0)]
    if highs := [cell.rounds.high for cell in cells if cell.rounds]:
        scales.append(("rounds", "rounds to consensus", max(highs)))
    return [partial(_panel, played, *scale) for scale in scales for played in pair]


def _panel(played: PlayedSeries, estimate: str, label: str, top: float, axes: Axes) -> None:
    series = played.series
    for robots, cells in played.cells.items():
        value, low, high = np.array([getattr(c, estimate) or [np.nan] * 3 for c in cells]).T
        axes.plot(value, "o-", markersize=3, label=f"{robots} robots")
        axes.fill_between(range(len(value)), low, high, alpha=0.2)
    axes.set(title=series.title, xlabel=_AXIS_LABELS[series.varied], ylabel=label)
    axes.set(xlim=(-0.25, len(series.values) - 0.75), ylim=(-0.03 * top, 1.03 * top))
    axes.set_xticks(range(len(series.values)), series.labels)
    axes.grid(visible=True, axis="y")
    axes.legend()
