"""The minimal naming game: a failure teaches the listener a word, a success drops its rivals.

An entry is ONE for each word that the robot knows. With none, it invents one by a random tie.
"""

from lexicore.fixed import NONE, ONE
from lexicore.player import Player


class Rule(Player):
    def reset(self) -> None:
        self.table.fill(0)

    def choose_meaning(self, signal: int) -> int:
        if self.meanings > 1 or self.table.get(0, signal):
            return self.table.best_in_column(signal, self.generator)
        if self.learning:  # there is only one thing that the new word can mean
            self.shown(0, signal)
        return NONE

    def spoke(self, meaning: int, signal: int, won: bool) -> None:
        self.table.put(meaning, signal, ONE)
        self.heard(meaning, signal, won)

    def heard(self, meaning: int, signal: int, won: bool) -> None:
        if won:
            self.table.scale_column(signal, 0)
            self.adopt(meaning, signal)

    def shown(self, meaning: int, signal: int) -> None:
        self.table.put(meaning, signal, ONE)

    def meaning_of(self, signal: int) -> int:
        return self.table.sole_best_in_column(signal) if self.table.column_maximum(signal) else NONE
