"""Mutual exclusivity: a signal that means one thing should not mean another.

Updates touch the row and the column through the entry used. A search chose the constants;
docs/rules.md gives the reason for each.
"""

from lexicore.fixed import NONE, ONE
from lexicore.player import Player


class Rule(Player):
    def __init__(self, meanings: int, signals: int) -> None:
        super().__init__(meanings, signals)
        self.mood = 0  # the share of successes in the last few acts
        self.youth = 0  # fades with every exchange
        self.streak = 0  # successes in a row
        self.tolerance = 0  # failures still to be put down to noise, or to a newcomer

    def reset(self) -> None:
        self.table.fill(2048 if self.pointing else 12288)
        self.mood = 0
        self.youth = ONE
        self.streak = 0
        self.tolerance = 0

    def choose_meaning(self, signal: int) -> int:
        if self.table.column_maximum(signal) > 0:
            return self.table.best_in_column(signal, self.generator)
        self.note(False)
        return NONE  # a lucky guess would teach a newcomer a word that nobody uses

    def spoke(self, meaning: int, signal: int, won: bool) -> None:
        entry = self.table.get(meaning, signal)
        if won:
            self.confirm(meaning, signal, entry)
        elif self.pointing:  # the listener was just shown this word: a young speaker stands by it
            self.table.shift_row(meaning, 3584)
            self.table.shift_column(signal, -256)
            self.table.put(meaning, signal, (entry >> 1) + (self.youth * 11 >> 3))
        else:
            self.doubt(meaning, signal, entry, True)
        self.note(won)

    def heard(self, meaning: int, signal: int, won: bool) -> None:
        entry = self.table.get(meaning, signal)
        if won:
            self.confirm(meaning, signal, entry)
        elif self.pointing:
            self.table.add(meaning, signal, (3 * self.mood - 5 * self.youth) >> 2)
        else:
            self.doubt(meaning, signal, entry, False)
        self.note(won)

    def shown(self, meaning: int, signal: int) -> None:
        entry = self.table.get(meaning, signal)
        self.table.shift_column(signal, -3328)
        self.table.put(meaning, signal, (entry * 3 >> 1) + 28672 - (self.mood * 3 >> 2))

    def confirm(self, meaning: int, signal: int, entry: int) -> None:
        self.table.scale_row(meaning, 16384)
        self.table.shift_row(meaning, -2048)  # halving alone leaves synonyms understood
        self.table.scale_column(signal, 16384)
        self.table.put(meaning, signal, entry + 8192)

    def doubt(self, meaning: int, signal: int, entry: int, speaking: bool) -> None:
        """Lift the entry's rivals, and pull it towards a level at which they can overtake it."""
        if self.tolerance > 0:
            self.tolerance -= 1
            return
        n = self.meanings
        surprise = self.mood * self.mood >> 15
        lift = 12288 // n + 4 * surprise // (n + 8)
        self.table.shift_row(meaning, lift)
        self.table.shift_column(signal, lift if speaking else 0)
        entry += (16384 - entry) * (5 if speaking else 7) // (n + 4)
        self.table.put(meaning, signal, entry - self.generator.below(1 + (surprise >> 2)))

    def note(self, won: bool) -> None:
        n = self.meanings
        self.mood += (ONE * won - self.mood) // (3 * n)
        self.youth += -self.youth // (4 * n)
        self.streak = min(self.streak + 1, 6 * n) if won else 0
        if self.streak == 6 * n:
            self.tolerance = 2 + n * n // 8
