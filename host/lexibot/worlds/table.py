"""A world whose every move is known."""

import msgspec

from lexibot.errors import BadInput
from lexicore.world import TableWorld


class WorldTable(msgspec.Struct, frozen=True, tag="table"):
    """A world as the log keeps it: see `TableWorld`."""

    actions: int
    moves: list[int]
    rewards: list[int]
    starts: list[int]

    @classmethod
    def of(cls, world: TableWorld) -> "WorldTable":
        return cls(world.actions, list(world.moves), list(world.rewards), list(world.starts))

    @property
    def states(self) -> int:
        return len(self.moves) // self.actions

    def build(self) -> TableWorld:
        return TableWorld(self.actions, self.moves, self.rewards, self.starts)

    def check_solvable(self, name: str) -> None:
        distances = self.build().distances
        if not all(distances[start] for start in self.starts):
            raise BadInput(f"in {name}, there is a start from which no way leads to a goal")
