"""A world that no table describes: it is known only by what it reports, move by move."""

from array import array
from collections.abc import Iterable
from functools import cache
from typing import Protocol

from lexibot.errors import LexibotError
from lexibot.worlds.evidence import Evidence
from lexibot.worlds.odds import Odds
from lexicore.endings import ABANDONED, GOAL, LOST
from lexicore.games.branching import mark_greedy
from lexicore.generator import Generator
from lexicore.learner import Learner

SCORING_VERSION = 2  # of `solved` and efficiency in a live world

Observation = tuple[int, int]  # a state or an ending, and the reward for getting there


class Backend(Protocol):
    """Makes a live world's moves, and reports where they lead."""

    def begin(self, seed: int) -> Observation:
        """Start a trial. Any random numbers come from the seed."""

    def move(self, action: int) -> Observation:
        """Take an action, and report where it led."""


class Playback:
    """Reports what a log holds, whatever the actions."""

    def __init__(self, observations: Iterable[Observation] = ()) -> None:
        self._observations = iter(observations)

    def begin(self, seed: int) -> Observation:
        return next(self._observations)

    def move(self, action: int) -> Observation:
        return next(self._observations)


class LiveWorld:
    """Plays trials through a backend, and scores the greedy policies after each.

    The score is exact if the odds of the moves are known, until a move belies them. Otherwise it
    rests on evidence. Either way it uses only what a log holds, so that `verify` can repeat it.
    """

    UNSAVED = ("backend", "_exact", "_steps", "_unrecorded")

    def __init__(self, states: int, actions: int, odds: Odds | None = None) -> None:
        self.states = states
        self.actions = actions
        self.backend: Backend = Playback()  # whoever plays the game sets it
        self.generator = Generator()
        self.state = 0
        self.reward = 0
        self.evidence = Evidence(states, actions)
        self.odds_belied = 0
        self.points, self.full_points = 0, 1
        self._steps: set[tuple[int, int]] = set()  # of this trial: state and action
        self._unrecorded: tuple[int, int] | None = None
        self._exact = None
        if odds:
            from lexibot.worlds.exact import ExactScorer  # numpy is slow to import

            self._exact = ExactScorer(odds)

    def begin(self) -> int:
        self._steps.clear()
        self._unrecorded = None
        self.state, _ = self.backend.begin(self.generator.wide_below(2**30))
        if self.state < 0:
            raise LexibotError(
                "a trial began at the goal or in a hole; return the receiver to a start first"
            )
        self.evidence.started[self.state] = 1
        return self.state

    def move(self, action: int) -> int:
        self._record_last_move()
        self._unrecorded = self.state, action
        self._steps.add(self._unrecorded)
        self.state, self.reward = self.backend.move(action)
        if self.state in (GOAL, LOST):
            self._record_last_move()
        return self.state

    def _record_last_move(self) -> None:
        """Record a move once the trial goes on or ends: a log lacks the state where one is cut."""
        if self._unrecorded:
            self.evidence.add_move(*self._unrecorded, self.state)
            if self._exact and not self._exact.allows(*self._unrecorded, self.state):
                self.odds_belied = 1

    def solved_by(self, sender: Learner, receiver: Learner) -> bool:
        @cache
        def greedy(state: int) -> tuple[int, ...]:
            marks = array("h", [0] * self.actions)
            mark_greedy(sender, receiver, state, marks)
            return tuple(action for action, mark in enumerate(marks) if mark)

        # A trial that exploration or noise took off the policies' way says nothing of them.
        if self.state != ABANDONED and all(a in greedy(s) for s, a in self._steps):
            self.evidence.add_trial(self.state == GOAL)
        if self._exact and not self.odds_belied:
            score = self._exact.score(greedy, self.evidence.started)
        else:
            score = self.evidence.score(greedy)
        self.points, self.full_points = score.as_integer_ratio()
        return score == 1

    def chances(self) -> int:
        return self.full_points

    def right(self, sender: Learner, receiver: Learner) -> int:
        return self.points
