"""Q-learning as Nakanishi and Shibata use it, with greedy or cooling Boltzmann choice."""

from lexicore import const
from lexicore.boltzmann import Boltzmann
from lexicore.fixed import NONE, ONE
from lexicore.learner import Learner

GREEDY = const(-1)  # in place of a number of cooling trials
_GOLDEN = const(20251)  # 0.618 of UNIT: its multiples spread evenly


class Rule(Learner):
    PARAMETERS = ("alpha", "gamma", "sender_cooling", "receiver_cooling", "then_greedy")

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.alpha = 3277  # 0.1
        self.gamma = 29491  # 0.9
        self.sender_cooling = 200
        self.receiver_cooling = GREEDY
        self.then_greedy = 0
        self.boltzmann = Boltzmann(outputs)
        self.sharpness = 0  # greedy
        self.rounding = 0

    def reset(self) -> None:
        self.table.fill(ONE)
        self.rounding = 0
        self.trial_ended()

    def trial_ended(self) -> None:
        cooling = self.sender_cooling if self.sender else self.receiver_cooling
        if cooling == GREEDY or (self.then_greedy and self.trials >= cooling):
            self.sharpness = 0
        else:
            self.sharpness = self.boltzmann.cooled(self.trials, cooling)

    def choose(self, seen: int) -> int:
        sharpness = self.sharpness
        if sharpness:
            return self.boltzmann.choose(self.table, seen, sharpness, self.generator)
        return self.table.best_in_row(seen, self.generator)

    def learn(self, seen: int, choice: int, reward: int, following: int) -> None:
        table = self.table
        target = reward
        if following != NONE:
            target += (table.row_maximum(following) * self.gamma + 16384) >> 15
        # Any fixed rounding frees stuck pairs that the paper's floating point leaves stuck.
        self.rounding = rounding = (self.rounding + _GOLDEN) & 0x7FFF
        table.approach(seen, choice, target, self.alpha, rounding)
