"""A sweep's cells, and the keys under which their results are kept."""

import hashlib
import inspect
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import replace

from lexibot.games.experiment import Experiment
from lexibot.games.registry import AnyExperiment
from lexibot.inputs.grid import OWN, Grid
from lexibot.inputs.prepare import prepare
from lexibot.inputs.toml_file import blaming
from lexibot.measures.measure import Measure
from lexibot.settings.fields import spelled

SIMULATOR = "simulator"

# The experiment holds whatever these name, so a file may move, or a meaning get another name.
_LABELS = {"rule": "", "topology": "", "world": "", "start_from": None, "meaning_names": ()}


class Cell(msgspec.Struct, frozen=True):
    key: str
    experiment: AnyExperiment


class Plan(msgspec.Struct, frozen=True):
    """What a store was last asked for."""

    name: str
    text: str  # of the experiment file
    on: str  # SIMULATOR, or a kind of robots
    runs: int  # of each cell
    axes: list[str]
    cells: list[Cell]

    @property
    def measures(self) -> tuple[Measure, ...]:
        return self.cells[0].experiment.measures

    @property
    def game(self) -> str:
        return self.cells[0].experiment.settings.game

    @property
    def seeds(self) -> range:
        return self.cells[0].experiment.seeds(self.runs)


def results_key(experiment: Experiment, on: str) -> str:
    """Changes with anything that decides a run but its seed, the rule's code included."""
    settings = experiment.settings
    blank = {name: value for name, value in _LABELS.items() if hasattr(settings, name)}
    essence = replace(experiment, settings=replace(settings, seed=0, **blank))
    rule: type = experiment.rule.load()
    named = msgspec.json.encode([on, essence, _built_in_code(rule)], order="sorted")
    return hashlib.sha256(named).hexdigest()[:24]


@cache
def _built_in_code(rule: type) -> str:
    """Names the core's modules that the rule is, or builds on."""
    modules = [base.__module__ for base in rule.__mro__ if base.__module__.startswith("lexicore.")]
    code = "".join(inspect.getsource(sys.modules[module]) for module in modules)
    return hashlib.sha256(code.encode()).hexdigest()


def prepare_cells(grid: Grid, on: str, present: int) -> Iterator[Cell]:
    for settings in grid.cells():
        with blaming(_place(grid, settings)) if grid.axes else nullcontext():
            experiment = prepare(grid.game, settings, present)
            experiment.check_simulable()
        yield Cell(results_key(experiment, on), experiment)


def _place(grid: Grid, settings: dict[str, Any]) -> str:
    values = settings | {OWN + name: n for name, n in settings.get("parameters", {}).items()}
    named = (f"{spelled(axis)} {values[axis]}" for axis in grid.axes if axis in values)
    return "in the cell with " + ", ".join(named)
