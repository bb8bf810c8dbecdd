"""What a log keeps of a world that lies outside Lexibot, and how to reach that world again."""

from pathlib import Path
from typing import Any

import msgspec

from lexibot.errors import BadInput
from lexibot.util import shell, trust
from lexibot.worlds.floor_plan import FloorPlan
from lexibot.worlds.gym import GymBackend, make_environment
from lexibot.worlds.live import LiveWorld
from lexibot.worlds.objects import ObjectBackend, load_file
from lexibot.worlds.odds import Odds

SENSORS = "sensors"
GYM = "gym:"
OBJECT = "object:"

HostBackend = GymBackend | ObjectBackend


class LiveWorldSpec(msgspec.Struct, frozen=True, tag="outside", dict=True):
    """A live world as the log keeps it. Only `backend` runs a user's code."""

    origin: str  # "sensors", gym:ID, object:CLASS, or a file's whole path
    states: int
    actions: int
    odds: Odds | None = None
    plan: FloorPlan | None = None

    def build(self) -> LiveWorld:
        return LiveWorld(self.states, self.actions, self.odds)

    def backend(self) -> HostBackend:
        """Open the world once, however many runs use it: it may hold a camera."""
        if "opened" not in vars(self):
            if not self.origin.startswith(OBJECT):
                remedy = f"if you trust it, add {shell.command('--world', self.origin)}"
                trust.require(f"world {self.origin}", "this run's world is code", remedy)
            self.attach(open_backend(self.origin))
        opened: HostBackend = vars(self)["opened"]
        return opened

    def attach(self, backend: HostBackend) -> None:
        """Use this backend. It is kept beside the fields, so it is neither stored nor compared."""
        if (backend.states, backend.actions) != (self.states, self.actions):
            raise BadInput(
                f"the run began with {self.states} states and {self.actions} actions, and the"
                f" world now has {backend.states} and {backend.actions}"
            )
        vars(self)["opened"] = backend


def open_backend(world: Any) -> HostBackend:
    """Open a user's object, or the environment or file that a text names."""
    if isinstance(world, str | Path):
        name = str(world)
        if name.startswith(OBJECT):
            raise BadInput(
                f"the world is an object of the class {name.removeprefix(OBJECT)}; pass it as"
                " world= to lexibot.run or lexibot.resume, or name a file with --world FILE.py"
            )
        is_gym = name.startswith(GYM)
        world = make_environment(name.removeprefix(GYM)) if is_gym else load_file(Path(name))
        trust.remember(f"world {name if is_gym else Path(name).absolute()}")
    return GymBackend(world) if hasattr(world, "unwrapped") else ObjectBackend(world)
