"""The page of a `oneway` run: from states to signals to actions."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from lexibot.games.experiment import Experiment, worded_choice
from lexibot.reports.curves import Curves, Timeline
from lexibot.reports.figure_kit import MUTED, bare
from lexibot.reports.game_page import GamePage
from lexibot.reports.snapshots import Snapshot
from lexibot.reports.time_figures import HALF_PAGE, trial_lengths
from lexibot.util.palette import signal_colour
from lexibot.worlds import TableWorldSpec
from lexicore.fixed import NONE


class OnewayPage(GamePage):
    """Adds the way from each state to an action, and the trials' lengths, to a run's page."""

    template = "oneway.html"
    success_label = "trials that reached the goal"
    dictionary_title = "The signal for each state"

    def chance_level(self) -> float | None:
        forward = steps_forward(self.experiment)
        if forward is None or not forward.any():
            return None
        return float(forward[forward.any(axis=1)].mean())

    def figures(self, timeline: Timeline, curves: Curves | None) -> Iterator[tuple[str, Figure]]:
        yield "wiring", wiring(self.experiment, self.last)
        if curves:
            yield "steps", trial_lengths(self.experiment, timeline, curves)

    def context(self) -> dict[str, Any]:
        forward = steps_forward(self.experiment)
        states_sending = defaultdict(list)
        rows = []
        entries = zip(self.experiment.meaning_names(), *self.last.choices, strict=True)
        for state, (name, signal, action) in enumerate(entries):
            states_sending[signal].append(name)
            helps = None  # unknown, or the goal is out of reach from here
            if forward is not None and forward[state].any():
                helps = action != NONE and forward[state, action]
            rows.append((name, signal, worded_choice("action", action), helps))
        shared = {s: names for s, names in states_sending.items() if s != NONE and len(names) > 1}
        return {"commands": rows, "shared_signals": shared, "world_known": forward is not None}


def wiring(experiment: Experiment, snapshot: Snapshot) -> Figure:
    """Draw lines from states to signals to actions, as the greedy policies join them."""
    (states, signals), (_, actions) = experiment.shapes
    sent, taken = snapshot.best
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
    bare(axes)
    return figure


def steps_forward(experiment: Experiment) -> NDArray[np.bool_] | None:
    """Mark, for each state and action, whether that move brings the goal nearer.

    The result is None unless the world is a table.
    """
    world = experiment.world
    if not isinstance(world, TableWorldSpec):
        return None
    nearer = world.build().nearer
    forward = [nearer(move, at // world.actions) for at, move in enumerate(world.moves)]
    return np.reshape(forward, (world.states, world.actions))
