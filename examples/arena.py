"""A world of your own: lexibot run oneway --world examples/arena.py

A rover on a track of five marks must get to the last, on wheels that sometimes slip. This one is
made up. For a real one, read a camera in `reset` and `step`, and delete `physical` and `seed`.
"""

import random

BACK, FORWARD = range(2)


class Arena:
    states = 4  # the marks before the last
    actions = 2
    physical = False  # so an interrupted trial may be played again

    def seed(self, seed: int) -> None:
        self.random = random.Random(seed)

    def reset(self) -> int:
        self.mark = 0
        return self.mark

    def step(self, action: int) -> int | str:
        if self.random.random() > 0.05:
            self.mark += 1 if action == FORWARD else -1
        if self.mark < 0:
            return "lost"
        return "goal" if self.mark == self.states else self.mark


world = Arena()
