"""What a user's sensors or world report, as the integers that the game takes."""

from lexicore import TYPE_CHECKING
from lexicore.endings import GOAL, LOST
from lexicore.fixed import ONE

if TYPE_CHECKING:
    from typing import Any


def observation(report: "Any", states: int) -> "tuple[int, int]":
    """Takes a state, "goal" or "lost", alone or paired with a reward from -1 to 1."""
    paired = isinstance(report, (tuple, list)) and len(report) == 2
    place, reward = report if paired else (report, report == "goal")
    if not -1 <= reward <= 1:
        raise ValueError("a reward runs from -1 to 1, and this is " + repr(reward))
    if place in ("goal", "lost"):
        place = GOAL if place == "goal" else LOST
    elif not (isinstance(place, int) and 0 <= place < states):
        expected = "a state from 0 to " + str(states - 1) + ', "goal" or "lost"'
        raise ValueError("it returned " + repr(place) + " in place of " + expected)
    return int(place), round(reward * ONE)
