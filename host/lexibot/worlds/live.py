"""A world that no table describes: it is known only by what it reports, move by move."""

from array import array
from collections import Counter
from collections.abc import Iterable
from typing import Protocol

from lexibot.errors import LexibotError
from lexicore.endings import ABANDONED, GOAL
from lexicore.fixed import NONE
from lexicore.games.branching import mark_greedy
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
    one that the greedy policies give. One that strays from a proven way, by exploration or noise,
    is passed over as long as the policies keep to that way.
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
        self.proven = array("h", [NONE] * states)  # the actions of those since the last failure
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
        def greedy(state: int, action: int, may_tie: bool = True) -> bool:
            marks = array("h", [0] * self.actions)
            mark_greedy(sender, receiver, state, marks)
            return bool(marks[action]) and sum(marks) <= (self.actions - 1 if may_tie else 1)

        # A tie between good ways rules some action out, and does not lead back to itself.
        visits = Counter(state for state, _ in self._steps.elements())
        if self.state == GOAL and all(greedy(s, a, visits[s] == 1) for s, a in self._steps):
            self._score(1)
            for state, action in self._steps:
                self.proven[state] = action
        elif self.state != ABANDONED:
            strayed = any(self.proven[s] not in (NONE, a) for s, a in self._steps)
            if not (strayed and all(a == NONE or greedy(s, a) for s, a in enumerate(self.proven))):
                self._score(0)
                self.proven[:] = array("h", [NONE] * self.states)
        return all(self.recent)

    def _score(self, point: int) -> None:
        self.recent[:] = array("h", [*self.recent[1:], point])

    def chances(self) -> int:
        return RECENT_TRIALS

    def right(self, sender: Learner, receiver: Learner) -> int:
        return sum(self.recent)
