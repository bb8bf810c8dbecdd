"""Q-learning whose learning rate falls with each visit, for oneway.

lexibot simulate oneway --rule examples/my_oneway_rule.py
"""

from array import array

from lexicore.fixed import NONE, UNIT
from lexicore.learner import Learner

DISCOUNT = UNIT * 9 // 10
SLOWEST = 10  # the rate stops falling at 1 / SLOWEST


class Rule(Learner):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.visits = array("h", [0] * (inputs * outputs))

    def reset(self) -> None:
        super().reset()
        for at in range(len(self.visits)):
            self.visits[at] = 0

    def learn(self, seen: int, choice: int, reward: int, following: int) -> None:
        at = seen * self.outputs + choice
        self.visits[at] = min(self.visits[at] + 1, SLOWEST)
        target = reward
        if following != NONE:
            target += self.table.row_maximum(following) * DISCOUNT >> 15
        self.table.approach(seen, choice, target, UNIT // self.visits[at])
