"""Mutual exclusivity: the sender claims a free signal for each state, and keeps it while it works.

The receiver then faces an ordinary world, in which it learns by optimistic Q-learning. A sender
with too few signals learns that way too.
"""

from lexicore import const
from lexicore.fixed import NONE, ONE
from lexicore.learner import Learner
from lexicore.table import Table

_RIVAL = const(8192)  # a quarter is left of the other choices, once one is found
_PATIENCE = const(3)  # a new signal's credit for each state, since the receiver has to search
_EARNED = const(2)  # credit for a step that works; one that fails costs 1
_RELAPSE = const(4)  # and if the last one worked, also 1 for every 4 of the best streak
_LONGEST_STREAK = const(64)
_SWAPS = const(8)  # for each spare signal; a world that slips would cause them without end
_ONWARD = const(63)  # the discount, in 64ths: values still separate after 64 steps
_STUCK = const(16)  # the discount when the same thing is seen again
_WAITING = const(62)  # and for a wary robot: on ice, standing still beats a hole
_SURPRISE = const(256)  # a rise that rounding cannot explain
_SURE_MEMORY = const(2)  # how many tries an entry averages, until chance shows itself
_WAY_MEMORY = const(4)  # at most, for a wary robot whose trials take several steps
_GUESS_MEMORY = const(16)  # and for one whose trials take a single step
_LONGEST_MEMORY = const(128)
_FAME = const(2048)  # in 256ths: a reward makes its action look 8 tries older in every row
_FADING = const(32256)  # 63/64 of that is left after each trial
_CROWDED = const(4)  # with more signals than this for each action, a robot starts wary
_RESUMED = const(4)  # the tries that a learned entry counts as
_SEARCH = const(4)  # a reward is overdue after this many steps for each entry
_LONGEST_DROUGHT = const(2048)  # steps without reward; by then a quarter of choices are random


class Rule(Learner):
    VERSION = 2

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.credits, self.streaks = Table(1, inputs), Table(1, inputs)
        self.tries, self.fame = Table(inputs, outputs), Table(1, outputs)
        self.swaps = self.memory = self.drought = self.wary = 0

    def reset(self) -> None:
        self.table.fill(ONE)
        self.credits.fill(_PATIENCE * self.inputs)
        self.streaks.fill(0)  # steps in a row that worked
        self.tries.fill(0)
        self.fame.fill(0)
        self.swaps = _SWAPS * (self.outputs - self.inputs)  # signals that may yet be given up
        self.memory = _SURE_MEMORY
        self.drought = 0  # steps since the last reward
        # To a wary robot, moving on may be risky, or no guide to the goal.
        self.wary = int(self.sender or self.inputs > _CROWDED * self.outputs)

    def resume(self) -> None:
        for seen in range(self.inputs):
            if self.table.sole_best_in_row(seen) != NONE:
                self.tries.shift_row(seen, _RESUMED)

    def choose(self, seen: int) -> int:
        outputs, generator = self.outputs, self.generator
        if not self.sender and generator.below(4 * _LONGEST_DROUGHT) < self.drought:
            return generator.below(outputs)  # a way out of loops, when signals are too few
        if self.memory == _SURE_MEMORY:
            return self.table.best_in_row(seen, generator)
        # Chance plays a part, so a few tries prove little. Favour what no other signal uses.
        entries, tries, fame = self.table.cells, self.tries.cells, self.fame.cells
        best, highest, first = 0, 0, generator.below(outputs)
        for i in range(outputs):
            action = (first + i) % outputs
            at = seen * outputs + action
            hope = entries[at] + ONE // (2 + tries[at] + (fame[action] >> 8))
            if hope > highest:
                best, highest = action, hope
        return best

    def learn(self, seen: int, choice: int, reward: int, following: int) -> None:
        if self.sender and self.outputs >= self.inputs:
            self.claim(seen, choice, reward > 0 or (following != NONE and following != seen))
        else:
            self.estimate(seen, choice, reward, following)

    def claim(self, state: int, signal: int, worked: bool) -> None:
        """Keep the signal until its credit runs out; then it goes to the back of the free ones."""
        table, streaks = self.table, self.streaks
        table.scale_column(signal, 0)
        if table.row_maximum(state) > _RIVAL:
            table.scale_row(state, _RIVAL)
        if self.swaps:
            streak = streaks.get(0, state)
            cost = 1 + streaks.row_maximum(0) // _RELAPSE if streak else 1
            self.credits.add(0, state, _EARNED if worked else -cost)
            streaks.put(0, state, min(streak + 1, _LONGEST_STREAK) if worked else 0)
            if not self.credits.get(0, state):
                self.credits.put(0, state, _PATIENCE * self.inputs)
                table.shift_column(signal, self.swaps)
                self.swaps -= 1
                return
        table.put(state, signal, ONE)

    def estimate(self, seen: int, choice: int, reward: int, following: int) -> None:
        table = self.table
        tries = min(self.tries.get(seen, choice) + 1, _LONGEST_MEMORY)
        self.tries.put(seen, choice, tries)
        target = reward
        if following != NONE:
            staying = _WAITING if self.wary and tries > 1 else _STUCK
            discount = staying if following == seen else _ONWARD
            target += (table.row_maximum(following) * discount) >> 6
            self.fame.scale_row(0, 0)  # on a longer way, signals may well share an action
        else:
            self.wary |= reward <= 0
            self.fame.scale_row(0, _FADING)
            self.fame.add(0, choice, _FAME * (reward > 0))
        target = max(0, min(target, ONE - 2))  # below what is untried, with room to break a tie

        # In a sure world optimistic values only fall, so one that rises calls for averaging.
        if not self.sender and target > table.row_maximum(seen) + _SURPRISE:
            self.memory += 1
        wary_memory = _GUESS_MEMORY if following == NONE else _WAY_MEMORY
        self.memory = min(self.memory, wary_memory if self.wary else _LONGEST_MEMORY)
        self.drought = 0 if reward > 0 else min(self.drought + 1, _LONGEST_DROUGHT)
        if self.drought > _SEARCH * len(table.cells):
            self.wary, self.memory = 1, _SURE_MEMORY

        if following == NONE and reward == ONE and tries == 1:  # nothing can beat this
            table.scale_row(seen, _RIVAL)
            table.shift_column(choice, -1)  # other signals will try it last
        entry = table.get(seen, choice)
        entry += (target - entry) // min(tries, self.memory)
        table.put(seen, choice, entry)
        if table.sole_best_in_row(seen) == NONE and 0 < entry == table.row_maximum(seen):
            table.put(seen, choice, entry + 1)  # of two equal routes, settle on this one
