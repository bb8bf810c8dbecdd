"""Turns what a user gave into an experiment."""

import warnings
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from lexibot.errors import BadInput, Notice
from lexibot.games.experiment import Experiment
from lexibot.inputs.values import checked
from lexibot.rules import RuleSpec, with_rule_defaults
from lexibot.rules.lookup import find_rule
from lexibot.runlog.reader import RunLog
from lexibot.settings.games import Lexicon, Oneway, Settings
from lexibot.worlds import SIZED, settle_world, topology
from lexicore.fixed import ONE
from lexicore.games.world import TableWorld


def prepare(game: str | Settings, values: Mapping[str, Any]) -> Experiment:
    """Check the settings, alone and together, and read the files that they name."""
    settings = checked(game, values)
    rule = find_rule(settings.game, settings.rule)
    settings = with_rule_defaults(settings, rule.load())
    if isinstance(settings, Lexicon):
        sized = values.get("robots") is not None or settings.robots != Lexicon().robots
        settings, links = topology.connect(settings, sized=sized)
        experiment = replace(_prepare_lexicon(settings, rule), links=links)
    else:
        experiment = _prepare_oneway(settings, rule, values.get("world"))
    if settings.start_from:
        experiment = replace(experiment, earlier_tables=_earlier_tables(experiment))
    return experiment


def _prepare_lexicon(settings: Lexicon, rule: RuleSpec) -> Experiment:
    if settings.meanings == 1 and settings.rule != "naming":
        raise BadInput("meanings must be from 2 to 64; only the rule naming plays with 1")
    if settings.meaning_names and len(settings.meaning_names) != settings.meanings:
        raise BadInput(f"{settings.meanings} meanings have {len(settings.meaning_names)} names")
    if settings.committed >= settings.robots:
        raise BadInput(
            f"with {settings.robots} robots, committed must be 0 to {settings.robots - 1}"
        )
    signals = settings.signals or (settings.meanings if settings.meanings > 1 else 64)
    if signals < settings.meanings:
        _notify(f"{signals} signals cannot tell {settings.meanings} meanings apart")
    return Experiment(replace(settings, signals=signals), rule)


def _prepare_oneway(settings: Oneway, rule: RuleSpec, given_world: Any) -> Experiment:
    settings, world = settle_world(settings, given_world)
    signals = settings.signals or max(2, world.states)
    if settings.world in SIZED and signals < world.states:
        _notify(f"{signals} signals cannot tell {world.states} states apart")
    if settings.rule == "q" and isinstance(built := world.build(), TableWorld):
        _check_resolution(settings, max(built.distances))
    return Experiment(replace(settings, signals=signals), rule, world=world)


def _notify(reason: str) -> None:
    warnings.warn(f"{reason}, so this cannot be solved", Notice, stacklevel=2)


def _check_resolution(settings: Oneway, steps: int) -> None:
    """Near 0 an update is smaller than its rounding, so a value discounted that far is lost."""
    alpha, gamma = settings.alpha, settings.gamma
    assert alpha is not None and gamma is not None  # noqa: PT018
    floor = 0.5 / (alpha * (1 - gamma))
    if gamma ** (steps - 1) * ONE < floor:
        reach = next(n for n in range(steps) if gamma**n * ONE < floor)
        raise BadInput(
            f"with alpha {alpha:g} and gamma {gamma:g}, 16-bit Q-values separate only up to {reach}"
            f" steps from the goal, and this world has {steps}; raise alpha or gamma,"
            " or use fewer states"
        )


def _earlier_tables(experiment: Experiment) -> list[int]:
    path = experiment.settings.start_from
    assert path
    with RunLog(path) as log:
        earlier = log.experiment
        if (earlier.settings.game, earlier.shapes) != (experiment.settings.game, experiment.shapes):
            rows, columns = earlier.shapes[0]
            raise BadInput(
                f"{path} holds {earlier.settings.game} with {len(earlier.shapes)} robots at"
                f" {rows}x{columns}; give the same game and sizes to start from it"
            )
        return [entry for cells in log.final_cells() for entry in cells]
