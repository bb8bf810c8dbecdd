"""Roth-Erev learning: an urn for each thing seen, and a rewarded step adds a ball."""

from lexicore.learner import Learner
from lexicore.urns import Urns


class Rule(Learner):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.urns = Urns(inputs, outputs)

    def reset(self) -> None:
        self.urns.reset(self.table)

    def resume(self) -> None:
        self.urns.refill(self.table)

    def choose(self, seen: int) -> int:
        return self.urns.draw(seen * self.outputs, 1, self.outputs, self.generator)

    def learn(self, seen: int, choice: int, reward: int, following: int) -> None:
        if reward > 0:
            self.urns.reward(self.table, seen, choice)
