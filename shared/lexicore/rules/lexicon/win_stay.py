"""Win-stay/lose-inaction: choose at random until a choice succeeds, and then keep to it."""

from lexicore.player import Player


class Rule(Player):
    def reset(self) -> None:
        self.table.fill(0)

    def spoke(self, meaning: int, signal: int, won: bool) -> None:
        if won:
            self.table.scale_column(signal, 0)
            self.adopt(meaning, signal)

    def heard(self, meaning: int, signal: int, won: bool) -> None:
        self.spoke(meaning, signal, won)
