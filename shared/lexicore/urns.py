"""Roth and Erev's urns: choices drawn in proportion to how often they have paid."""

from array import array

from lexicore import TYPE_CHECKING, const
from lexicore.fixed import ONE

if TYPE_CHECKING:
    from lexicore.generator import Generator
    from lexicore.table import Table

_FULL = const(0xFFFFFF)  # balls of one kind, so that the 64 kinds in an urn fit 31 bits


class Urns:
    """A count of balls for each entry of a table, which shows their shares of its row."""

    def __init__(self, rows: int, columns: int) -> None:
        self.balls = array("i", bytes(4 * rows * columns))

    def reset(self, table: "Table") -> None:
        for at in range(len(self.balls)):
            self.balls[at] = 1
        table.fill(ONE // table.columns)

    def refill(self, table: "Table") -> None:
        """Put about a thousand balls in each row, in the table's shares."""
        for at in range(len(self.balls)):
            self.balls[at] = (table.cells[at] + 31) >> 5

    def draw(self, start: int, step: int, count: int, generator: "Generator") -> int:
        """A place in a row or a column, which is `count` entries `step` apart."""
        total = self.total(start, step, count)
        if total == 0:
            return generator.below(count)
        ball = generator.wide_below(total)
        place = 0
        for i in range(count):
            ball -= self.balls[start + i * step]
            place += ball >= 0
        return place

    def reward(self, table: "Table", row: int, column: int) -> None:
        start = table.row_start(row)
        self.balls[start + column] = min(self.balls[start + column] + 1, _FULL)
        total = self.total(start, 1, table.columns)
        dropped = 0  # low bits, to keep the product below within 31
        while total >> dropped > ONE:
            dropped += 1
        for at in range(start, start + table.columns):
            table.cells[at] = (self.balls[at] >> dropped) * ONE // (total >> dropped)

    def total(self, start: int, step: int, count: int) -> int:
        total = 0
        for i in range(count):
            total += self.balls[start + i * step]
        return total
