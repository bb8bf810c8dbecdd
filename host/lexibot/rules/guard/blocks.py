"""The building blocks of the core, as a user's rule gets them: with checked arguments.

Within these limits the kernels stay inside their arrays and inside a board's 32-bit integers, and
every entry of a table stays from 0 to ONE, which viper's unsigned loads rely on.
"""

from array import array
from typing import Any

from lexibot.rules.errors import Flaw
from lexibot.rules.guard.holdings import LARGEST, Bounds, set_attribute
from lexibot.rules.guard.operations import fit, load, refusal, store
from lexicore import boltzmann, generator, table, urns
from lexicore.boltzmann import COLDEST
from lexicore.fixed import ONE, UNIT

MAX_COUNT = 16384  # times 16 random bits, it fits 31
MAX_WEIGHTS = 256  # their sum, times 8 random bits, fits a kernel's integers

CoreArrays = dict[str, tuple[str, int, Bounds]]  # by attribute: type code, length and values


@refusal
def _exceeds(value: int, lowest: int, highest: int) -> None:
    raise Flaw(f"{value:,} overflows the range of an argument, {lowest:,} to {highest:,}")


@refusal
def _too_many_columns(columns: int, room: int) -> None:
    raise Flaw(f"this Boltzmann has room for {room} choices, and the table has {columns} columns")


@refusal
def _other_size(entries: int, urns: int) -> None:
    raise Flaw(f"these Urns count balls for {urns} entries, and the table has {entries}")


def _within(value: int, lowest: int, highest: int) -> int:
    if (value < lowest) | (value > highest):
        _exceeds(value, lowest, highest)
    return value


# numba knows no super(), but calls a function that a global names.
_seed, _below = generator.Generator.seed, generator.Generator.below
_wide_below, _permute = generator.Generator.wide_below, generator.Generator.permute
_approach, _randomise = table.Table.approach, table.Table.randomise
_scale_row, _scale_column = table.Table.scale_row, table.Table.scale_column
_choose, _cooled = boltzmann.Boltzmann.choose, boltzmann.Boltzmann.cooled
_refill, _reward, _total = urns.Urns.refill, urns.Urns.reward, urns.Urns.total


def _copy(source: Any, target: Any, offset: int) -> None:
    for i in range(len(source)):
        store(target, offset + i, load(source, i))


class Generator(generator.Generator):
    """The core's generator, with checked arguments."""

    __setattr__ = set_attribute

    def core_arrays(self) -> CoreArrays:
        return {"state": ("i", 4, (0, 0xFFFF))}

    def seed(self, seed: int, stream: int) -> None:
        _seed(self, _within(seed, 0, LARGEST), stream)

    def below(self, count: int) -> int:
        return _below(self, _within(count, 1, MAX_COUNT))

    def wide_below(self, count: int) -> int:
        return _wide_below(self, _within(count, 1, LARGEST))

    def permute(self, values: "array[int]") -> None:
        store(values, 0, _within(len(values), 1, MAX_COUNT) - 1)  # the highest that it will get
        _permute(self, values)

    def copy_to(self, target: "array[int]", offset: int) -> None:
        _copy(self.state, target, offset)


class Table(table.Table):
    """The core's table, with checked arguments."""

    __setattr__ = set_attribute

    def __init__(self, rows: int, columns: int) -> None:
        super().__init__(_within(rows, 1, MAX_COUNT), _within(columns, 1, MAX_COUNT))

    def core_arrays(self) -> CoreArrays:
        return {"cells": ("h", self.rows * self.columns, (0, ONE))}

    def approach(
        self, row: int, column: int, target: int, rate: int, rounding: int = 16384
    ) -> None:
        _approach(self, row, column, target, _within(rate, 0, UNIT), _within(rounding, 0, ONE))

    def randomise(self, generator: generator.Generator, lowest: int, spread: int) -> None:
        _randomise(self, generator, lowest, _within(spread, 0, UNIT))

    def scale_row(self, row: int, factor: int) -> None:
        _scale_row(self, row, _within(factor, 0, UNIT))

    def scale_column(self, column: int, factor: int) -> None:
        _scale_column(self, column, _within(factor, 0, UNIT))

    def copy_to(self, target: "array[int]", offset: int) -> None:
        _copy(self.cells, target, offset)


class Boltzmann(boltzmann.Boltzmann):
    """The core's Boltzmann choice, with checked arguments."""

    __setattr__ = set_attribute
    SCRATCH = ("sums",)

    def __init__(self, choices: int) -> None:
        super().__init__(_within(choices, 1, MAX_WEIGHTS))

    def core_arrays(self) -> CoreArrays:
        return {"sums": ("i", min(len(self.sums), MAX_WEIGHTS), (0, LARGEST))}

    def choose(
        self, table: table.Table, row: int, sharpness: int, generator: generator.Generator
    ) -> int:
        if table.columns > len(self.sums):
            _too_many_columns(table.columns, len(self.sums))
        return _choose(self, table, row, _within(sharpness, 0, UNIT), generator)

    def cooled(self, trial: int, trials: int) -> int:
        return COLDEST if trial >= trials else _cooled(self, _within(trial, 0, LARGEST), trials)


class Urns(urns.Urns):
    """The core's urns, with checked arguments."""

    __setattr__ = set_attribute

    def core_arrays(self) -> CoreArrays:
        return {"balls": ("i", len(self.balls), (0, urns._FULL))}

    def refill(self, table: table.Table) -> None:
        if len(table.cells) != len(self.balls):
            _other_size(len(table.cells), len(self.balls))
        _refill(self, table)

    def reward(self, table: table.Table, row: int, column: int) -> None:
        if len(table.cells) != len(self.balls):
            _other_size(len(table.cells), len(self.balls))
        table.index(row, column)
        _reward(self, table, row, column)

    def total(self, start: int, step: int, count: int) -> int:
        load(self.balls, start)
        load(self.balls, start + (_within(count, 1, MAX_COUNT) - 1) * step)
        return fit(_total(self, start, step, count))


BLOCKS: dict[str, type] = {cls.__name__: cls for cls in (Generator, Table, Boltzmann, Urns)}
