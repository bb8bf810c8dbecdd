"""A world that no table describes: it is known only by what it reports, move by move."""

from array import array
from collections import Counter
from collections.abc import Iterable
from typing import Protocol

from lexibot.errors import LexibotError
from lexicore.branching import mark_greedy
from lexicore.endings import ABANDONED, GOAL
from lexicore.generator import Generator
from lexicore.learner import Learner

RECENT_TRIALS = 10

Observation = tuple[int, int]  # a state or an ending, and the reward for getting there


class Source(Protocol):
    def begin(self, seed: int) -> Observation:
        """Start a trial. A source that draws random numbers takes them from the seed."""

    def move(self, action: int) -> Observation: ...


class Replay:
    """Reports what a source once did, whatever the actions."""

    def __init__(self, observations: Iterable[Observation] = ()) -> None:
        self._observations = iter(observations)

    def begin(self, seed: int) -> Observation:
        return next(self._observations)

    def move(self, action: int) -> Observation:
        return next(self._observations)


class LiveWorld:
    """Scores the language by its recent trials, since the policies cannot be tried on a table.

    Robots that wander reach the goal too. So a trial counts only if each of its actions is
    one that the greedy policies give.
    """

    UNSAVED = ("source", "_steps")

    def __init__(self, states: int, actions: int) -> None:
        self.states = states
        self.actions = actions
        self.source: Source = Replay()  # whoever plays the game sets it
        self.generator = Generator()
        self.state = 0
        self.reward = 0
        self.recent = array("h", [0] * RECENT_TRIALS)  # 1 for each trial that counted
        self._steps: Counter[tuple[int, int]] = Counter()  # of this trial: state and action

    def begin(self) -> int:
        self._steps.clear()
        self.state, _ = self.source.begin(self.generator.wide_below(2**30))
        if self.state < 0:
            raise LexibotError(
                "a trial began at the goal or in a hole; return the receiver to a start first"
            )
        return self.state

    def move(self, action: int) -> int:
        self._steps[self.state, action] += 1
        self.state, self.reward = self.source.move(action)
        return self.state

    def solved_by(self, sender: Learner, receiver: Learner) -> bool:
        if self.state != ABANDONED:
            guided = self.state == GOAL and self._followed(sender, receiver)
            self.recent[:] = array("h", [*self.recent[1:], guided])
        return all(self.recent)

    def _followed(self, sender: Learner, receiver: Learner) -> bool:
        marks = array("h", [0] * self.actions)
        visits = Counter(state for state, _ in self._steps.elements())
        for state, action in self._steps:
            mark_greedy(sender, receiver, state, marks)
            # A tie between good ways rules some action out, and does not lead back to itself.
            wandering = all(marks) or (sum(marks) > 1 and visits[state] > 1)
            if wandering or not marks[action]:
                return False
        return True

    def chances(self) -> int:
        return RECENT_TRIALS

    def right(self, sender: Learner, receiver: Learner) -> int:
        return sum(self.recent)
