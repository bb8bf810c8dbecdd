"""Mutual exclusivity: a signal that means one thing should not mean another."""

from lexicore.player import Player


class Rule(Player):
    def reset(self) -> None:
        self.table.randomise(self.generator, 14745, 655)

    def spoke(self, meaning: int, signal: int, won: bool) -> None:
        entry = self.table.get(meaning, signal) + (9011 if won else -4751)
        rivals = -14745 if won else 7126 // self.signals
        self.table.shift_row(meaning, rivals)
        self.table.shift_column(signal, rivals)
        self.table.put(meaning, signal, entry)

    def heard(self, meaning: int, signal: int, won: bool) -> None:
        self.spoke(meaning, signal, won)
