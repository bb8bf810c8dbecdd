"""A world whose every move is known."""

import msgspec

from lexibot.errors import BadInput
from lexibot.worlds.floor_plan import FloorPlan
from lexibot.worlds.priors import build_priors
from lexicore.games.branching import BranchingWorld
from lexicore.games.world import TableWorld, UnevenWorld


class TableWorldSpec(msgspec.Struct, frozen=True, tag="table"):
    """A `TableWorld` as the log keeps it."""

    actions: int
    moves: list[int]
    rewards: list[int]
    starts: list[int]
    ties: bool = True  # whether a tie between good choices counts as right
    plan: FloorPlan | None = None
    priors: str | None = None  # of the starts

    @classmethod
    def of(cls, world: TableWorld, priors: str | None = None) -> "TableWorldSpec":
        """Describe a built-in world. Each state has one right action, so any tie is wrong."""
        moves, rewards, starts = map(list, (world.moves, world.rewards, world.starts))
        return cls(world.actions, moves, rewards, starts, ties=False, priors=priors)

    @property
    def states(self) -> int:
        return len(self.moves) // self.actions

    def build(self) -> TableWorld:
        kind = BranchingWorld if self.ties else TableWorld
        world = kind(self.actions, self.moves, self.rewards, self.starts)
        return UnevenWorld(world, build_priors(self.priors)) if self.priors else world

    def check_solvable(self, name: str) -> None:
        """Refuse a world with a start from which no goal can be reached."""
        distances = self.build().distances
        if not all(distances[start] for start in self.starts):
            raise BadInput(f"in {name}, there is a start from which no way leads to a goal")
