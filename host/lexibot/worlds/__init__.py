"""The worlds of `oneway`."""

import msgspec

from lexibot.errors import BadInput
from lexibot.settings import Oneway
from lexicore.roles import World
from lexicore.world import TableWorld, chain, lewis

SIZED = {"chain": chain, "lewis": lewis}  # the worlds that `states` sizes


class WorldTable(msgspec.Struct, frozen=True, tag="table"):
    """A world as the log keeps it: see `TableWorld`."""

    actions: int
    moves: list[int]
    rewards: list[int]
    starts: list[int]

    @property
    def states(self) -> int:
        return len(self.moves) // self.actions

    def build(self) -> World:
        return TableWorld(self.actions, self.moves, self.rewards, self.starts)


def describe_world(settings: Oneway) -> WorldTable:
    if settings.world not in SIZED:
        raise BadInput(f"unknown world {settings.world!r}")
    world = SIZED[settings.world](settings.states or 8)
    return WorldTable(world.actions, list(world.moves), list(world.rewards), list(world.starts))
