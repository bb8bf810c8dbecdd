"""Mutual exclusivity: the sender keeps one signal for each state."""

from lexicore.fixed import NONE, ONE
from lexicore.learner import Learner


class Rule(Learner):
    def learn(self, seen: int, choice: int, reward: int, following: int) -> None:
        if self.sender:
            self.table.scale_row(seen, 16384)
            self.table.scale_column(choice, 0)
            self.table.put(seen, choice, ONE)
            return
        if following != NONE:
            reward += (self.table.row_maximum(following) * 31130) >> 15
        self.table.approach(seen, choice, 0 if following == seen else reward, 26214)
