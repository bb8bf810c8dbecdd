"""Roth-Erev learning: a success adds a ball. Speakers draw from rows, listeners from columns."""

from lexicore.player import Player
from lexicore.urns import Urns


class Rule(Player):
    def __init__(self, meanings: int, signals: int) -> None:
        super().__init__(meanings, signals)
        self.urns = Urns(meanings, signals)

    def reset(self) -> None:
        self.urns.reset(self.table)

    def resume(self) -> None:
        self.urns.refill(self.table)

    def choose_signal(self, meaning: int) -> int:
        return self.urns.draw(meaning * self.signals, 1, self.signals, self.generator)

    def choose_meaning(self, signal: int) -> int:
        return self.urns.draw(signal, self.signals, self.meanings, self.generator)

    def spoke(self, meaning: int, signal: int, won: bool) -> None:
        if won:
            self.urns.reward(self.table, meaning, signal)

    def heard(self, meaning: int, signal: int, won: bool) -> None:
        self.spoke(meaning, signal, won)
