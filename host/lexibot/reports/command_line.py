"""The command line that plays a run again."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexibot.games.experiment import Experiment
from lexibot.settings.declarations import declarations, spelled
from lexibot.util import shell
from lexibot.worlds import SIZED
from lexibot.worlds.outside import OBJECT, SENSORS, LiveWorldSpec
from lexibot.worlds.topology import ARENA, SHAPES

_ALWAYS_NAMED = ("seed", "rule", "robots", "meanings", "trials")


def repeat_command(experiment: Experiment, log: Path) -> str:
    """Spell the command that plays a run again, without lesser settings at their defaults."""
    settings = experiment.settings
    values = {
        name: getattr(settings, name)
        for name, field in declarations(type(settings)).items()
        if name in _ALWAYS_NAMED or getattr(settings, name) != field.default
    }
    if _fit_a_list(values.get("meaning_names", ())):
        values["meanings"] = ",".join(values.pop("meaning_names"))
    if values.get("topology", ARENA) not in (ARENA, *SHAPES):  # a file may change, and a graph go
        values["topology"] = log
    words = [word for name, value in values.items() for word in _option(spelled(name), value)]
    return shell.command("lexibot", "run", settings.game, *words)


def repeat_conditions(experiment: Experiment) -> Iterator[str]:
    """Yield a sentence for each thing that the command depends on, besides this release."""
    settings, world = experiment.settings, experiment.world
    files = [*(part.path for part in experiment.parts if part.rule.source), settings.start_from]
    files += [settings.noise] if isinstance(settings.noise, str) else []
    if isinstance(world, LiveWorldSpec):
        yield "Its world lies outside Lexibot, and must behave again as it did."
        if world.origin.startswith(OBJECT):
            yield "That was an object in a script: give --world a file that defines it."
        elif world.origin == SENSORS:
            yield "Add the options that name the robots with the sensors."
    elif (name := getattr(settings, "world", None)) not in (None, SENSORS, *SIZED):
        yield f"It needs the world {name} as it was."
    if any(experiment.needed_hooks(0)):
        yield "Add the options that name real robots. What they hear and sense will not repeat."
    yield from (f"It needs the file {name} as it was." for name in files if name)


def _fit_a_list(names: tuple[str, ...]) -> bool:
    """Whether `--meanings a,b` would give these very names."""
    plain = all(name == name.strip() and "," not in name for name in names)
    return plain and len(set(names)) == len(names) > 1


def _option(name: str, value: Any) -> Iterator[str]:
    match value:
        case bool():
            yield f"--{name}" if value else f"--no-{name}"
        case dict():
            yield from _option(name, tuple(f"{key}={number}" for key, number in value.items()))
        case tuple():
            for item in value:
                yield from _option(name, item)
        case _:
            yield from (f"--{name}", str(value))
