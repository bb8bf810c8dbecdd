"""Lateral inhibition, for lexicon: a success strengthens a word and weakens its rivals.

lexibot simulate lexicon --rule examples/my_rule.py --parameters step=6000
"""

from lexicore.fixed import ONE
from lexicore.player import Player


class Rule(Player):
    PARAMETERS = ("step",)

    def __init__(self, meanings: int, signals: int) -> None:
        super().__init__(meanings, signals)
        self.step = ONE // 4

    def spoke(self, meaning: int, signal: int, won: bool) -> None:
        entry = self.table.get(meaning, signal)
        if won:
            self.table.shift_row(meaning, -self.step)
            self.table.shift_column(signal, -self.step)
            self.table.put(meaning, signal, entry + self.step)
        else:
            self.table.put(meaning, signal, entry - self.step // 2)

    def heard(self, meaning: int, signal: int, won: bool) -> None:
        self.spoke(meaning, signal, won)
