"""Win-stay/lose-inaction: choose at random until a choice is rewarded, and then keep to it."""

from lexicore.fixed import ONE
from lexicore.learner import Learner


class Rule(Learner):
    def reset(self) -> None:
        self.table.fill(0)

    def learn(self, seen: int, choice: int, reward: int, following: int) -> None:
        if reward > 0:
            self.table.scale_row(seen, 0)
            self.table.put(seen, choice, ONE)
