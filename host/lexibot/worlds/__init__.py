"""Where robots are: the worlds of `oneway`, and the networks of `lexicon`."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from lexibot.errors import BadInput
from lexibot.settings.games import Oneway
from lexibot.worlds.gym import GymBackend
from lexibot.worlds.maps import read_map
from lexibot.worlds.outside import GYM, OBJECT, SENSORS, LiveWorldSpec, open_backend
from lexibot.worlds.priors import check_count, shares
from lexibot.worlds.table_spec import TableWorldSpec
from lexicore.games.world import chain, lewis

__all__ = [
    "SIZED",
    "LiveWorldSpec",
    "TableWorldSpec",
    "check_simulable",
    "reattach",
    "settle_world",
]

SIZED = {"chain": chain, "lewis": lewis}  # the built-in worlds, which `states` sizes

WorldSpec = TableWorldSpec | LiveWorldSpec


def settle_world(settings: Oneway, given: Any = None) -> tuple[Oneway, WorldSpec]:
    """Return the settings with what the world decides, and the world; `given` may be an object."""
    name = settings.world
    if settings.actions and name != SENSORS:
        raise BadInput(f"the world {name} has its own actions; that setting is for --world sensors")
    if (priors := settings.priors) and name != "lewis":
        raise BadInput(f"the world {name} has its own starts; priors are for --world lewis")
    if name in SIZED:
        states = settings.states or (len(shares(priors)) if priors else 8)
        check_count(priors, states, "states")
        return replace(settings, states=states), TableWorldSpec.of(SIZED[name](states), priors)
    if name == SENSORS:
        if not (settings.states and settings.actions):
            raise BadInput("with --world sensors, say how many --states and --actions there are")
        return settings, LiveWorldSpec(name, settings.states, settings.actions)
    if settings.states:
        raise BadInput(
            f"the world {name} has its own states; that setting is for chain, lewis and sensors"
        )
    if name.startswith(OBJECT):
        return _describe_outside(settings, name, given or name)
    if name.startswith(GYM):
        return _describe_outside(settings, name, name)
    if name.endswith(".py"):
        return _describe_outside(settings, str(Path(name).absolute()), name)
    if Path(name).suffix or Path(name).exists():
        return settings, read_map(Path(name))
    raise BadInput(
        f"the world must be {', '.join(SIZED)}, sensors, gym:ID, a map or a .py file, not {name!r}"
    )


def _describe_outside(settings: Oneway, origin: str, given: Any) -> tuple[Oneway, WorldSpec]:
    backend, odds, plan = open_backend(given), None, None
    if isinstance(backend, GymBackend):
        if backend.max_steps:
            settings = replace(settings, max_steps=min(settings.max_steps, backend.max_steps))
        plan = backend.plan()
        if table := backend.table():
            table.check_solvable(settings.world)
            return settings, replace(table, plan=plan)
        odds = backend.odds(settings.max_steps)
    world = LiveWorldSpec(origin, backend.states, backend.actions, odds, plan)
    world.attach(backend)
    return settings, world


def reattach(world: WorldSpec | None, given: Any) -> None:
    """Give a resumed run its object again, its file at another path, or its study's world."""
    if isinstance(world, LiveWorldSpec) and world.origin != SENSORS:
        if given is not None:
            world.attach(
                given.backend() if isinstance(given, LiveWorldSpec) else open_backend(given)
            )
    elif isinstance(given, str | Path):
        raise BadInput("this run's log holds all of its world, so world cannot be given")


def check_simulable(world: WorldSpec | None) -> None:
    """Refuse a live world, which the simulator cannot play."""
    if isinstance(world, LiveWorldSpec):
        reason = (
            "only the robots' sensors know where a move leads"
            if world.origin == SENSORS
            else "its moves are random, or known only by making them"
        )
        raise BadInput(
            f"the world {world.origin} cannot be simulated, since {reason};"
            " for many runs, use `lexibot run --runs N`"
        )
