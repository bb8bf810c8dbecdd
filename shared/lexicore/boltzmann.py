"""Boltzmann choice in integers."""

from array import array

from lexicore import TYPE_CHECKING, const
from lexicore.fixed import ONE
from lexicore.kernels import LAST_EXPONENT, boltzmann, next_random

if TYPE_CHECKING:
    from lexicore.generator import Generator
    from lexicore.table import Table

COLDEST = const(12800)  # the sharpness 64 / T at T = 0.005
_COOLING_RANGE = const(43404)  # -ln 0.005, in 256ths of the table's step


def _decay() -> "array[int]":
    """exp(-x / 32) for each x, with 1.0 = ONE."""
    table = array("h", bytes(2 * (LAST_EXPONENT + 1)))
    value = ONE << 14
    for x in range(len(table)):
        table[x] = (value + 8192) >> 14
        value = value // 65 * 63  # exp(-1/32), to 3 parts in a million
    return table


class Boltzmann:
    DECAY = _decay()

    def __init__(self, choices: int) -> None:
        self.sums = array("i", bytes(4 * choices))

    def choose(self, table: "Table", row: int, sharpness: int, generator: "Generator") -> int:
        """Draw a column with weight exp(entry / T), where sharpness is 64 / T, up to COLDEST."""
        count = table.columns
        if not 0 <= row < table.rows:
            raise IndexError("no such row in the table")
        bits = next_random(generator.state)
        return boltzmann(table.cells, row * count, count, sharpness, self.DECAY, self.sums, bits)

    def cooled(self, trial: int, trials: int) -> int:
        """The sharpness for T = 0.005 ** (trial / trials), which then stays at 0.005."""
        if trial >= trials:
            return COLDEST
        while trials > 16384:  # keeps the product below within 31 bits
            trial >>= 1
            trials >>= 1
        exponent = _COOLING_RANGE * trial // trials
        above = self.DECAY[exponent >> 8]
        below = self.DECAY[(exponent >> 8) + 1]
        temperature = (above << 8) - (above - below) * (exponent & 255)
        return ((ONE << 14) + (temperature >> 1)) // temperature
