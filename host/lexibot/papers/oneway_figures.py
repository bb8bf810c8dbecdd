"""The figures of the `oneway` reproduction."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from lexibot.papers.findings import Plate
from lexibot.papers.oneway_analyses import (
    LAST,
    RECEIVER,
    ROBOTS,
    SENDER,
    SENDERS,
    STATES,
    TRIALS_AFTER_FAULT,
    Analyses,
)
from lexibot.reports.figure_kit import COLOURS, MUTED

_STATES = np.arange(1, STATES + 1)
_STATE_LABEL = "state (the goal lies beyond 8)"


def plates(
    titles: Sequence[str],
    shares: NDArray[np.float64],
    published: NDArray[np.float64],
    analyses: Analyses,
) -> list[Plate]:
    """Return the reproduction's figures, ready to be drawn."""
    return [
        Plate(
            "tables",
            "Ours against the paper's",
            "One point per cell, with our 95% interval. On the diagonal the two agree.",
            [partial(_agreement, *table) for table in zip(titles, shares, published, strict=True)],
        ),
        Plate(
            "traces",
            "Q-value traces (Figs. 3 and 4)",
            "The first seed's runs, with a greedy receiver. Each colour is one signal.",
            [partial(_trace, analyses, s, robot) for robot in (SENDER, RECEIVER) for s in SENDERS],
        ),
        Plate(
            "confusion",
            "Two kinds of confusion (Fig. 5)",
            "Each pair trained at T = 0.005 is given one fault, by swapping two Q-values, and plays"
            f" {TRIALS_AFTER_FAULT} more trials greedily. Bars show the mean share of the"
            " receiver's Q-value for the right action that is lost at the worst moment.",
            [partial(_confusion, analyses, robot) for robot in (SENDER, RECEIVER)],
        ),
        Plate(
            "settling",
            "The order in which choices settle",
            "The trial of each state's last change of choice: median and quartiles of all runs.",
            [partial(_settling, analyses, sender) for sender in SENDERS],
        ),
    ]


def _agreement(
    title: str, ours: NDArray[np.float64], theirs: NDArray[np.float64], axes: Axes
) -> None:
    value, low, high = ours.reshape(-1, 3).T
    axes.axline((0, 0), slope=1, color=MUTED, linewidth=0.6)
    axes.vlines(theirs.ravel(), low, high, linewidth=0.8)
    axes.plot(theirs.ravel(), value, "o", markersize=3)
    axes.set(title=title, xlabel="published success (%)", ylabel="our success (%)")
    axes.set(xlim=(-3, 103), ylim=(-3, 103))


def _trace(analyses: Analyses, sender: str, robot: int, axes: Axes) -> None:
    tables = analyses.learning[sender].example[:, robot]
    values = tables[:, LAST] if robot == SENDER else tables[:, :, LAST]
    label = "sender's Q in state 8" if robot == SENDER else "receiver's Q for action 8"
    axes.plot(np.arange(1, len(values) + 1), values, linewidth=0.8)
    axes.set(title=f"Sender: {sender}", xlabel="trial", ylabel=label, ylim=(0, 1.03))


def _confusion(analyses: Analyses, robot: int, axes: Axes) -> None:
    title = ("Sender: one signal for states 1 and 8", "Receiver: action 8 in state 1")[robot]
    lost = 100 * analyses.damage[ROBOTS[robot]].mean(axis=0)
    axes.bar_label(axes.bar(_STATES, lost, color=COLOURS[robot]), fmt="%.0f")
    axes.set(title=title, xlabel=_STATE_LABEL, xticks=_STATES)
    axes.set(ylabel="Q-value lost (%)", ylim=(0, 108))


def _settling(analyses: Analyses, sender: str, axes: Axes) -> None:
    quartiles = {
        kind: np.percentile(runs.settled, [25, 50, 75], axis=0)
        for kind, runs in analyses.learning.items()
    }
    low, middle, high = quartiles[sender]
    for robot, name in enumerate(ROBOTS):
        axes.plot(_STATES, middle[robot], "o-", markersize=3, label=name)
        axes.fill_between(_STATES, low[robot], high[robot], alpha=0.2)
    axes.set(title=f"Sender: {sender}", xlabel=_STATE_LABEL, xticks=_STATES)
    latest = np.max(list(quartiles.values()))
    axes.set(ylabel="trial of the last change", ylim=(0, 1.05 * latest))
    axes.legend(loc="lower left")
