"""Reads an experiment as any release has stored it."""

from typing import Any

import msgspec

from lexibot.errors import BadInput
from lexibot.games.experiment import Experiment
from lexibot.games.registry import EXPERIMENTS, AnyExperiment
from lexibot.rules.parameters import rule_settings
from lexibot.worlds.maps import with_map
from lexibot.worlds.table_spec import TableWorldSpec


def experiment_from(stored: Any) -> Experiment:
    """Build an experiment from its JSON. A setting that it lacks takes its default."""
    experiment: Experiment = msgspec.convert(upgraded(stored), AnyExperiment)
    if isinstance(world := experiment.world, TableWorldSpec) and not world.plan:  # as in format 1
        return msgspec.structs.replace(experiment, world=with_map(world))
    return experiment


def upgraded(stored: Any) -> Any:
    """An experiment's JSON in today's form. Format 1 named the game only among the settings."""
    match stored:
        case {"settings": {"game": str(game)}} if "game" not in stored and game in EXPERIMENTS:
            return {**stored, "game": game, "settings": _own_parameters(stored["settings"], game)}
    return stored


def _own_parameters(settings: dict[str, Any], game: str) -> dict[str, Any]:
    """Format 1 took a rule's own parameter for the setting of that name, even out of its range."""
    for name, field in rule_settings(game).items():
        if field.coding and isinstance(value := settings.get(name), int | float):
            try:
                field.check(value)
            except BadInput:
                own = settings.get("parameters", {}) | {name: field.coding.encode(value)}
                settings = settings | {name: None, "parameters": own}
    return settings
