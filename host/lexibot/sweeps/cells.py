"""A sweep's cells, and the keys under which their results are kept."""

import hashlib
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, cached_property
from typing import Any

import msgspec

from lexibot.games.experiment import Experiment
from lexibot.games.registry import AnyExperiment
from lexibot.inputs.grid import OWN, Grid
from lexibot.inputs.prepare import prepare
from lexibot.inputs.toml_file import blaming
from lexibot.measures.curve_sums import ONLY_ON_CURVES
from lexibot.measures.measure import Measure
from lexibot.runlog.schema import measure_versions
from lexibot.settings.declarations import spelled
from lexibot.sweeps.core_code import playing_code, scoring_code
from lexibot.worlds import LiveWorldSpec

SIMULATOR = "simulator"

# The experiment holds whatever these name, so a file may move, or a meaning get another name.
_LABELS = ("rule", "mix", "topology", "world", "start_from", "meaning_names")


class Cell(msgspec.Struct, frozen=True):
    """One combination of a grid's settings."""

    key: str
    experiment: "AnyExperiment"


class SweepPlan(msgspec.Struct, frozen=True, dict=True):
    """What a store was last asked for."""

    name: str
    text: str  # of the experiment file
    on: str  # SIMULATOR, or a kind of robots
    runs: int  # of each cell
    axes: list[str]
    cells: list[Cell]
    definitions: dict[str, Any]  # see `definitions`; empty in format 1

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        """The measures of any cell: a mixed team has some for each of its rules."""
        return tuple({m.name: m for cell in self.cells for m in cell.experiment.measures}.values())

    @property
    def game(self) -> str:
        return self.cells[0].experiment.settings.game

    @property
    def seeds(self) -> range:
        return self.cells[0].experiment.seeds(self.runs)


def results_key(experiment: Experiment, on: str, digest: Callable[[Any], str] | None = None) -> str:
    """Hash all that decides a run but its seed: the experiment, the place, and the core's code.

    Fields at their defaults are left out, so that a new one changes no key.
    """
    parts = _without_defaults(experiment.unlabelled())
    settings = _without_defaults(parts.pop("settings"))
    if experiment.confusions:
        del settings["noise"]  # the name of their file
    if experiment.mix:
        settings["parts"] = [(part.name, part.places) for part in experiment.parts]
    return _digest(
        [
            on,
            experiment.settings.game,
            {name: value for name, value in settings.items() if name not in ("seed", *_LABELS)},
            {name: (digest or _digest)(part) for name, part in parts.items()},
            playing_code(*experiment.mix, experiment.rule),
        ]
    )


def definitions(experiment: Experiment) -> dict[str, Any]:
    """What a key leaves unsaid: each measure's version and code, and each setting's default.

    Results serve a later sweep only if all the names that both define have the same definitions.
    """
    integers = {m.name: (m.held_in or m.name, m.out_of) for m in experiment.measures}
    measures = {
        name: [version, scoring_code(*integers.get(name, [name]))]
        for name, version in measure_versions(experiment).items()
    }
    for m in ONLY_ON_CURVES:
        measures[f"curve {m.name}"] = [m.version, scoring_code(m.held_in or m.name, m.out_of)]
    defaults = _defaults(type(experiment.settings))
    settings = {f"default {n}": value for n, value in defaults.items() if n not in _LABELS}
    as_stored: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(measures | settings))
    return as_stored


def prepare_cells(grid: Grid, on: str, present: int) -> list[Cell]:
    """Complete each cell of a grid, and give it its key."""
    cells, digest = [], by_identity(_digest)
    for settings in grid.cells():
        with blaming(_place(grid, settings)) if grid.axes else nullcontext():
            experiment = prepare(grid.game, settings, present)
            if on == SIMULATOR or isinstance(experiment.world, LiveWorldSpec):
                experiment.check_simulable()
        cells.append(Cell(results_key(experiment, on, digest), experiment))
    return cells


def by_identity(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Cache a function of the large, unhashable objects that cells share."""
    known: dict[int, tuple[Any, Any]] = {}  # holding the object keeps its id from being reused

    def cached(part: Any) -> Any:
        if id(part) not in known:
            known[id(part)] = part, function(part)
        return known[id(part)][1]

    return cached


def _digest(value: Any) -> str:
    essence = _without_defaults(value) if isinstance(value, msgspec.Struct) else value
    return hashlib.sha256(msgspec.json.encode(essence, order="sorted")).hexdigest()[:24]


def _without_defaults(struct: msgspec.Struct) -> dict[str, Any]:
    defaults, values = _defaults(type(struct)), msgspec.structs.asdict(struct)
    return {n: value for n, value in values.items() if n not in defaults or value != defaults[n]}


@cache
def _defaults(struct: type[msgspec.Struct]) -> dict[str, Any]:
    return {
        field.name: field.default_factory() if field.default is msgspec.NODEFAULT else field.default
        for field in msgspec.structs.fields(struct)
        if not field.required
    }


def _place(grid: Grid, settings: dict[str, Any]) -> str:
    values = settings | {OWN + name: n for name, n in settings.get("parameters", {}).items()}
    named = (f"{spelled(axis)} {values[axis]}" for axis in grid.axes if axis in values)
    return "in the cell with " + ", ".join(named)
