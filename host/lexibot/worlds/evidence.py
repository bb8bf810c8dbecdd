"""Scores policies by what the trials have shown of a world."""

from array import array
from collections.abc import Callable
from fractions import Fraction

from lexicore.endings import GOAL, LOST

RECENT_TRIALS = 10
_MEMORY = 3  # a move's record goes no further from 0, so that it follows a world that changes

Greedy = Callable[[int], tuple[int, ...]]  # the actions that the policies may take in a state


class Evidence:
    """Keeps where each move has led, and how the latest trials of the greedy policies ended."""

    def __init__(self, states: int, actions: int) -> None:
        self.actions = actions
        self.started = array("h", [0] * states)  # 1 for each state in which a trial has begun
        self.recent = array("h", [0] * RECENT_TRIALS)  # 1 for each that reached the goal
        # For each state and action:
        self.led_to = array("Q", [0] * states * actions)  # a bit for each state
        self.won = array("h", [0] * states * actions)  # 1 if it has reached the goal
        self.record = array("h", [0] * states * actions)  # down when it loses, else up

    def add_move(self, state: int, action: int, place: int) -> None:
        at = state * self.actions + action
        if place >= 0:
            self.led_to[at] |= 1 << place
        self.won[at] |= place == GOAL
        self.record[at] = max(
            -_MEMORY, min(_MEMORY, self.record[at] + (-1 if place == LOST else 1))
        )

    def add_trial(self, won: bool) -> None:
        self.recent[:] = array("h", [*self.recent[1:], won])

    def score(self, greedy: Greedy) -> Fraction:
        """Return the lesser of two shares: of recent trials won, and of states mastered.

        The states are those on the policies' way from any start, however rare. One is mastered if
        each of its greedy actions has a good record, and has led to the goal or a mastered state.
        """
        way = [state for state, met in enumerate(self.started) if met]
        moves = {}
        for state in way:
            moves[state] = [state * self.actions + action for action in greedy(state)]
            for at in moves[state]:
                way += {s for s in range(len(self.started)) if self.led_to[at] >> s & 1} - {*way}
        mastered, earlier = 0, -1
        while mastered != earlier:
            earlier = mastered
            for state in reversed(way):
                mastered |= all(self._leads_on(at, mastered) for at in moves[state]) << state
        trials = Fraction(sum(self.recent), RECENT_TRIALS)
        return min(trials, Fraction(mastered.bit_count(), len(way)))

    def _leads_on(self, at: int, mastered: int) -> bool:
        return self.record[at] > 0 and bool(self.won[at] or self.led_to[at] & mastered)
