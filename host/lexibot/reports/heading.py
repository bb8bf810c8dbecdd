"""The heading of a run's page: who played, where, and under which conditions."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

from lexibot.games.experiment import Experiment
from lexibot.settings.declarations import declarations
from lexibot.util.text import counted
from lexibot.worlds.outside import GYM

_PLACES = {
    "complete": "",
    "ring": " on a ring",
    "grid": " on a grid",
    "star": " in a star",
    "arena": " in an arena",
}
_WORLDS = {"chain": "along a chain", "lewis": "in Lewis's game", "sensors": "by their sensors"}


def heading(experiment: Experiment) -> tuple[str, str]:
    """Write, for example, "12 robots on a ring" and "5 meanings, 5 signals, 5% noise"."""
    settings, (meanings, signals) = experiment.settings, experiment.shapes[0]
    if experiment.world:
        world = str(getattr(settings, "world", ""))
        who = f"A sender guides a receiver {_WORLDS.get(world) or f'in {_brief(world)}'}"
    else:
        network = str(getattr(settings, "topology", "complete"))
        kind = "with the contacts in" if getattr(experiment, "moments", ()) else "on the network"
        named = f" {kind} {_brief(network)}"
        who = counted(experiment.robots, "robot") + _PLACES.get(network, named)
    sizes = counted(meanings, experiment.meaning_noun), counted(signals, "signal")
    fields = declarations(type(settings))
    changed = {n: v for n, field in fields.items() if (v := getattr(settings, n)) != field.default}
    return who, ", ".join([*sizes, *_conditions(changed)])


def _brief(name: str) -> str:
    """Drop a file's folders, and an environment's arguments."""
    if name.startswith(GYM):
        return name.split(",")[0].rpartition(":")[2]
    return PureWindowsPath(name).name  # which knows both kinds of slash


def _conditions(settings: dict[str, Any]) -> Iterator[str]:
    for name, value in settings.items():
        match name, value:
            case "noise", str():
                yield f"noise as in {_brief(value)}"
            case "noise", _:
                yield f"{100 * value:g}% noise"
            case "medium", _:
                yield f"{value} signals"
            case "world", "sensors" if "actions" not in settings:
                yield "meanings from sensors"
            case "world", _ if value.startswith(GYM):
                yield from re.findall(r",\s*(\w+\s*=[\w./ ]+)", value)
            case "learning" | "feedback" | "range" | "speed", _:
                yield f"{name} {value}"
            case "priors", _:
                yield f"priors {value.replace(',', ':')}" if len(value) < 24 else "unequal priors"
            case "mix", _:
                yield "mixed rules"
            case "committed", _:
                yield f"{value:,} committed"
            case "newcomers", _:
                yield counted(value, "newcomer")
            case "replace_every", _:
                yield f"a newcomer every {counted(value, 'round').removeprefix('1 ')}"
            case "random_pairs", _:
                yield f"{counted(value, 'random pair')} a round"
            case "start_from", _:
                yield f"starting from {_brief(value)}"
