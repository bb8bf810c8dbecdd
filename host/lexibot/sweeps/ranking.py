"""Compares a sweep's cells: each rule with the first, and all of them to find the best."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from lexibot.inputs.grid import OWN
from lexibot.measures.comparison import Ratio, Times, paired_ratio
from lexibot.rules.parameters import rule_settings
from lexibot.sweeps.cells import SweepPlan
from lexibot.sweeps.store import Store

CellSummary = dict[str, Any]  # one of `Sweep.cells`
Columns = Mapping[str, Sequence[Any]]  # each setting's value in each cell

_KEYS = ("ratio_to", "ratio", "ratio_low", "ratio_high", "ratio_bound")


def best_cell(cells: Sequence[CellSummary]) -> int | None:
    """Find the cell that solves the most runs; of equals the fastest, then the most efficient."""

    def merit(cell: CellSummary) -> tuple[float, ...]:
        return cell["success_rate"], -(cell["median_solved_at"] or 0), cell["mean_efficiency"]

    played = [cell for cell in cells if cell["runs"]]
    return max(played, key=merit)["cell"] if played else None


def ratios(store: Store, plan: SweepPlan, settings: Columns) -> Iterator[dict[str, Any]]:
    """Yield each cell's ratio to the first rule, as columns; none if there is only one rule."""

    @lru_cache(2)
    def times(cell: int) -> Times:
        return Times.of(store.batches(plan, plan.cells[cell].key, plan.seeds))

    if "rule" not in plan.axes:
        yield from [{}] * len(plan.cells)
        return
    for cell, base in enumerate(_counterparts(plan, settings)):
        ratio = Ratio(1.0, 1.0, 1.0) if base == cell else Ratio()
        if base not in (cell, None):
            ratio = paired_ratio(times(cell), times(base))
        yield dict(zip(_KEYS, (base, *ratio), strict=True))


def _counterparts(plan: SweepPlan, settings: Columns) -> Iterator[int | None]:
    """For each cell, the first cell of the first rule that agrees on every axis which both use."""
    rules = settings["rule"]
    firsts = [cell for cell, rule in enumerate(rules) if rule == rules[0]]
    axes = [axis for axis in plan.axes if axis != "rule" and axis in settings]
    own = [axis for axis in axes if axis in rule_settings(plan.game) or axis.startswith(OWN)]

    def place(cell: int, shared: Sequence[str]) -> tuple[Any, ...]:
        return tuple(settings[axis][cell] for axis in shared)

    @cache
    def by_place(shared: tuple[str, ...]) -> dict[tuple[Any, ...], int]:
        return {place(cell, shared): cell for cell in reversed(firsts)}

    for cell in range(len(rules)):
        unshared = [axis for axis in own if None in (settings[axis][0], settings[axis][cell])]
        shared = tuple(axis for axis in axes if axis not in unshared)
        yield cell if rules[cell] == rules[0] else by_place(shared).get(place(cell, shared))
