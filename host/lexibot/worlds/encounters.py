"""The settings of the arena, and what happens round by round where links come and go."""

import math
from collections.abc import Iterator
from copy import copy
from itertools import count
from typing import Any, NamedTuple

from msgspec.structs import replace

from lexibot.errors import BadInput
from lexibot.settings.games import DEFAULT_RANGE, DEFAULT_SPEED, Lexicon
from lexibot.worlds.topology import ARENA, Edge
from lexicore.games.encounters import SIDE, Arena
from lexicore.games.schedule import Schedule

DIAGONAL = math.sqrt(2)


class Meeting(NamedTuple):
    """Where the robots are in one round, and which of them can talk."""

    positions: list[tuple[float, float]]  # in the unit square; empty outside the arena
    links: list[Edge]


def settle_arena(settings: Lexicon) -> Lexicon:
    """Fill in the arena's range and speed, and refuse them elsewhere."""
    if settings.topology == ARENA:
        speed = DEFAULT_SPEED if settings.speed is None else settings.speed
        return replace(settings, range=settings.range or DEFAULT_RANGE, speed=speed)
    for name in ("range", "speed"):
        if getattr(settings, name) is not None:
            raise BadInput(f"{name} is for robots that walk about; add --topology {ARENA}")
    return settings


def build_arena(settings: Lexicon) -> Arena:
    """Build the core's arena from settled settings."""
    reach, step = (round(SIDE * (length or 0)) for length in (settings.range, settings.speed))
    reach = min(reach, math.ceil(SIDE * DIAGONAL))
    return Arena(settings.robots or 0, reach, step, settings.random_pairs or 0)


def share_in_range(reach: float) -> float:
    """The chance that two robots in the arena can talk; exact up to a range of 1."""
    return 1 if reach > 1 else reach**2 * (math.pi - 8 * reach / 3 + reach**2 / 2)


def meetings(schedule: Schedule, seed: int) -> Iterator[Meeting]:
    """Yield every round of a seed, without end. Nothing that the robots say changes them."""
    schedule.start(seed)
    return _walks(schedule) if isinstance(schedule, Arena) else _contacts(schedule)


def _contacts(schedule: Schedule) -> Iterator[Meeting]:
    links = sorted((min(p), max(p)) for p in zip(schedule.firsts, schedule.seconds, strict=True))
    for rounds in count():
        schedule.advance(rounds)
        yield Meeting([], [link for link in links if schedule.in_touch(*link)])


def _walks(arena: Arena) -> Iterator[Meeting]:
    import numpy as np  # a run does without it

    firsts, seconds = np.triu_indices(len(arena.xs), 1)
    # With numpy's arrays, the core's test for one pair answers for all of them at once.
    whole: Any = copy(arena)
    for rounds in count():
        arena.advance(rounds)
        whole.xs, whole.ys = np.array([arena.xs, arena.ys], np.int32)
        near = whole.in_touch(firsts, seconds)
        positions = [(x / SIDE, y / SIDE) for x, y in zip(arena.xs, arena.ys, strict=True)]
        links = zip(firsts[near].tolist(), seconds[near].tolist(), strict=True)
        yield Meeting(positions, list(links))
