"""Mutual exclusivity: the sender claims a free signal for each state, and keeps it.

The receiver then faces an ordinary world, in which it learns by optimistic Q-learning. A sender
with too few signals learns that way too. docs/rules.md gives the reason for each constant.
"""

from lexicore import const
from lexicore.fixed import NONE, ONE
from lexicore.learner import Learner

_UNTRIED = const(32767)


class Rule(Learner):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.drought = 0  # steps since the last reward

    def reset(self) -> None:
        self.table.fill(_UNTRIED)
        self.drought = 0

    def choose(self, seen: int) -> int:
        if not self.sender and self.generator.below(8192) < self.drought:
            return self.generator.below(self.outputs)
        return self.table.best_in_row(seen, self.generator)

    def learn(self, seen: int, choice: int, reward: int, following: int) -> None:
        if self.sender and self.outputs >= self.inputs:
            self.table.scale_row(seen, 0)
            self.table.scale_column(choice, 0)
            self.table.put(seen, choice, ONE)
        else:
            self.estimate(seen, choice, reward, following)

    def estimate(self, seen: int, choice: int, reward: int, following: int) -> None:
        table = self.table
        self.drought = 0 if reward > 0 else min(self.drought + 1, 2048)
        entry = table.get(seen, choice)
        target = reward
        if following != NONE:
            ahead = table.row_maximum(following)
            if following != seen:
                target += ahead - (ahead >> 6)
            else:  # nothing happened, which the first time is strong evidence
                target += ahead >> 2 if entry == _UNTRIED else ahead - (ahead >> 4)
        target = min(target, _UNTRIED - 2)
        entry = target if entry == _UNTRIED else entry + ((target - entry) >> 2)
        table.put(seen, choice, entry)
        if table.sole_best_in_row(seen) == NONE and entry == table.row_maximum(seen):
            table.put(seen, choice, entry + 1)  # of two equal routes, settle on this one
