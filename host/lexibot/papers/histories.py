"""Both Q-tables after every trial of a `oneway` run, from the core's own game, compiled."""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexibot.inputs.prepare import prepare
from lexibot.simulator.jit.bridge import handle, unwrap
from lexibot.simulator.jit.compiler import compiled
from lexibot.simulator.jit.layout import Image
from lexicore.fixed import ONE

STATES = 8  # and as many signals and actions
SENDER, RECEIVER = 0, 1

Tables = NDArray[np.float64]  # robot, what it sees, what it chooses
History = NDArray[np.float64]  # trial, then Tables


def _record(image: Any, seed: int, history: Any) -> None:
    game = unwrap(image)
    game.start(seed)
    for trial in range(len(history)):
        game.play_round()
        game.copy_tables(history[trial])


class Historian:
    """Plays the paper's rule with a greedy receiver, and records the tables as they change."""

    def __init__(self, sender_cooling: int | str) -> None:
        settings = {"rule": "q", "sender_cooling": sender_cooling, "receiver_cooling": "greedy"}
        game = prepare("oneway", settings).build()
        game.earlier_tables = array("h", bytes(2 * 2 * STATES * STATES))
        self._image = Image(game)
        self._start = self._image.array(game.earlier_tables)

    def play(self, seed: int, trials: int, start: Tables | None = None) -> History:
        """Play a run, and return both tables after each trial.

        It begins with the tables `start`, or else with the paper's, which hold 1 everywhere.
        """
        self._start[:] = ONE if start is None else np.rint(start.ravel() * ONE)
        history = np.zeros((trials, len(self._start)), np.int16)
        layout = self._image.layout
        compiled(_record, layout)(handle(layout, self._image.memory), seed, history)
        return history.reshape(trials, 2, STATES, STATES) / ONE
