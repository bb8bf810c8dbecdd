"""Mutual exclusivity: a signal that means one thing should not mean another.

Every update touches both the row and the column through the entry used. A search chose the
constants; docs/rules.md gives the reason for each.
"""

from lexicore.fixed import ONE
from lexicore.player import Player


class Rule(Player):
    def __init__(self, meanings: int, signals: int) -> None:
        super().__init__(meanings, signals)
        self.mood = 0  # the share of successes in the last few acts
        self.youth = 0  # fades with every exchange
        self.streak = 0  # successes in a row
        self.tolerance = 0  # failures still to be put down to noise, or to a newcomer

    def reset(self) -> None:
        self.table.fill(4096 if self.pointing else 12288)
        self.mood = 0
        self.youth = ONE
        self.streak = 0
        self.tolerance = 0

    def spoke(self, meaning: int, signal: int, won: bool) -> None:
        if won:
            self.confirm(meaning, signal)
        elif self.pointing:
            # The listener has just been shown this word: a young speaker stands by it.
            entry = self.table.get(meaning, signal)
            self.table.shift_row(meaning, 4096)
            self.table.shift_column(signal, -1536)
            self.table.put(meaning, signal, (entry >> 1) + (self.youth * 5 >> 2))
        else:
            self.doubt(meaning, signal, 2)
        self.note(won)

    def heard(self, meaning: int, signal: int, won: bool) -> None:
        if won:
            self.confirm(meaning, signal)
        elif self.pointing:
            self.table.add(meaning, signal, self.mood - self.youth)
        else:
            self.doubt(meaning, signal, 6)  # if both gave way alike, they would miss each other
        self.note(won)

    def shown(self, meaning: int, signal: int) -> None:
        entry = self.table.get(meaning, signal)
        self.table.shift_column(signal, -4096)
        self.table.put(meaning, signal, entry + 28672 - (self.mood * 3 >> 2))

    def confirm(self, meaning: int, signal: int) -> None:
        entry = self.table.get(meaning, signal)
        self.table.scale_row(meaning, 16384)
        self.table.scale_column(signal, 16384)
        self.table.put(meaning, signal, entry + 8192)

    def doubt(self, meaning: int, signal: int, pull: int) -> None:
        """Lift the entry's rivals, and pull it towards a level at which they can overtake it."""
        if self.tolerance > 0:
            self.tolerance -= 1
            return
        n = self.meanings
        entry = self.table.get(meaning, signal)
        surprise = self.mood * self.mood >> 15
        lift = (8192 + (self.mood >> 1)) // n + (surprise >> 4)
        self.table.shift_row(meaning, lift)
        self.table.shift_column(signal, lift)
        jitter = self.generator.below(1 + 8192 // n + (surprise >> 2))  # breaks lockstep
        self.table.put(meaning, signal, entry + (21504 - entry) * pull // (n + 4) - jitter)

    def note(self, won: bool) -> None:
        n = self.meanings
        if self.pointing:
            self.mood += (ONE * won - self.mood) // (3 * n)
            self.youth += -self.youth // (4 * n)
        else:
            self.mood += (ONE * won - self.mood) // (2 * n)
        if not won:
            self.streak = 0
        elif self.streak < 6 * n:
            self.streak += 1
        else:
            self.tolerance = n * n // 8
