"""The incremental rule of Maravall, de Lope and Domínguez: a <- a + delta beta, normalised."""

from lexicore.player import Player


class Rule(Player):
    PARAMETERS = ("delta", "beta", "normalise")

    def __init__(self, meanings: int, signals: int) -> None:
        super().__init__(meanings, signals)
        self.delta = 9830  # 0.3
        self.beta = -1  # of a failure
        self.normalise = 1  # scale to sum 1 after clipping

    def spoke(self, meaning: int, signal: int, won: bool) -> None:
        entry = self.reinforced(meaning, signal, won)
        if won:
            self.table.shift_row(meaning, -self.delta)
        self.table.put(meaning, signal, entry)
        if self.normalise:
            self.table.normalise_row(meaning)

    def heard(self, meaning: int, signal: int, won: bool) -> None:
        entry = self.reinforced(meaning, signal, won)
        if won:
            self.table.shift_column(signal, -self.delta)
        self.table.put(meaning, signal, entry)
        if self.normalise:
            self.table.normalise_column(signal)

    def reinforced(self, meaning: int, signal: int, won: bool) -> int:
        return self.table.get(meaning, signal) + self.delta * (1 if won else self.beta)
