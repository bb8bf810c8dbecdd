"""The figures of the `oneway` reproduction."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from lexibot.papers.findings import Plate
from lexibot.papers.oneway_analyses import (
    LAST,
    RECEIVER,
    ROBOTS,
    SENDER,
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
            partial(_agreement, titles, shares, published),
        ),
        Plate(
            "traces",
            "Q-value traces (Figs. 3 and 4)",
            "The first seed's runs, with a greedy receiver. Each colour is one signal.",
            partial(_traces, analyses),
        ),
        Plate(
            "confusion",
            "Two kinds of confusion (Fig. 5)",
            "Each pair trained at T = 0.005 is given one fault, by swapping two Q-values, and plays"
            f" {TRIALS_AFTER_FAULT} more trials greedily. Bars show the mean share of the"
            " receiver's Q-value for the right action that is lost at the worst moment.",
            partial(_confusion, analyses),
        ),
        Plate(
            "settling",
            "The order in which choices settle",
            "The trial of each state's last change of choice: median and quartiles of all runs.",
            partial(_settling, analyses),
        ),
    ]


def _agreement(
    titles: Sequence[str], shares: NDArray[np.float64], published: NDArray[np.float64]
) -> Figure:
    figure = Figure()
    for axes, title, ours, theirs in zip(
        figure.subplots(1, 2), titles, shares, published, strict=True
    ):
        value, low, high = ours.reshape(-1, 3).T
        axes.axline((0, 0), slope=1, color=MUTED, linewidth=0.6)
        axes.vlines(theirs.ravel(), low, high, linewidth=0.8)
        axes.plot(theirs.ravel(), value, "o", markersize=3)
        axes.set(title=title, xlabel="published success (%)", ylabel="our success (%)")
        axes.set(xlim=(-3, 103), ylim=(-3, 103))
    return figure


def _traces(analyses: Analyses) -> Figure:
    figure = Figure(figsize=(7.0, 4.6))
    panels = figure.subplots(2, 2, sharex=True, sharey=True)
    for (upper, lower), (sender, runs) in zip(panels.T, analyses.learning.items(), strict=True):
        trials = np.arange(1, len(runs.example) + 1)
        upper.plot(trials, runs.example[:, SENDER, LAST], linewidth=0.8)
        lower.plot(trials, runs.example[:, RECEIVER, :, LAST], linewidth=0.8)
        upper.set(title=f"Sender: {sender}")
        lower.set(xlabel="trial", ylim=(0, 1.03))
    panels[0, 0].set(ylabel="sender's Q in state 8")
    panels[1, 0].set(ylabel="receiver's Q for action 8")
    return figure


def _confusion(analyses: Analyses) -> Figure:
    figure = Figure(figsize=(7.0, 2.8))
    panels = figure.subplots(1, 2, sharey=True)
    titles = ("Sender: one signal for states 1 and 8", "Receiver: action 8 in state 1")
    for axes, title, robot, colour in zip(panels, titles, ROBOTS, COLOURS, strict=False):
        bars = axes.bar(_STATES, 100 * analyses.damage[robot].mean(axis=0), color=colour)
        axes.bar_label(bars, fmt="%.0f")
        axes.set(title=title, xlabel=_STATE_LABEL, xticks=_STATES, ylim=(0, 100))
    panels[0].set(ylabel="Q-value lost (%)")
    return figure


def _settling(analyses: Analyses) -> Figure:
    figure = Figure(figsize=(7.0, 2.8))
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (sender, runs) in zip(panels, analyses.learning.items(), strict=True):
        low, middle, high = np.percentile(runs.settled, [25, 50, 75], axis=0)
        for robot, name in enumerate(ROBOTS):
            axes.plot(_STATES, middle[robot], "o-", markersize=3, label=name)
            axes.fill_between(_STATES, low[robot], high[robot], alpha=0.15)
        axes.set(title=f"Sender: {sender}", xlabel=_STATE_LABEL, xticks=_STATES)
    panels[0].set(ylabel="trial of the last change", ylim=(0, None))
    panels[0].legend(loc="lower left")
    return figure
