"""The ant-colony rule of Maravall, de Lope and Domínguez: a <- rho a + (1 - rho) success."""

from lexicore.fixed import UNIT
from lexicore.player import Player


class Rule(Player):
    PARAMETERS = ("rho",)

    def __init__(self, meanings: int, signals: int) -> None:
        super().__init__(meanings, signals)
        self.rho = 9830  # 0.3

    def spoke(self, meaning: int, signal: int, won: bool) -> None:
        entry = self.reinforced(meaning, signal, won)
        if won:
            self.table.scale_row(meaning, self.rho)
        self.table.put(meaning, signal, entry)

    def heard(self, meaning: int, signal: int, won: bool) -> None:
        entry = self.reinforced(meaning, signal, won)
        if won:
            self.table.scale_column(signal, self.rho)
        self.table.put(meaning, signal, entry)

    def reinforced(self, meaning: int, signal: int, won: bool) -> int:
        kept = (self.table.get(meaning, signal) * self.rho) >> 15
        return kept + UNIT - self.rho if won else kept
