"""A user's Python object as a world, and the file that defines one."""

import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from lexibot.errors import BadInput, LexibotError
from lexibot.settings.games import MAX_SIZE
from lexibot.util.files import note_input
from lexibot.util.once import once
from lexibot.worlds.live import Observation
from lexicore.wire import sensing


@contextmanager
def users_code(what: str, failure: type[LexibotError] = LexibotError) -> Iterator[None]:
    """Turn a user's exception into a message, and send what their code prints to stderr."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if not _is_library(frame.filename)]
        where = "".join(f" at {Path(f.filename).name}, line {f.lineno}" for f in theirs[-1:])
        reason = " ".join(str(error).split())
        raise failure(f"{what} failed{where}: {type(error).__name__}: {reason}") from error


def _is_library(filename: str) -> bool:
    installed = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))
    ours = (str(Path(__file__).parent), sensing.__file__)
    return filename.startswith(("<frozen", *installed, *ours))


@once
def load_file(path: Path) -> Any:
    """Run the file, and return its `world`. It can import the files beside it."""
    if not path.is_file():
        raise BadInput(f"there is no world file at {path}")
    note_input(path)
    module = sys.modules["lexibot_world"] = ModuleType("lexibot_world")  # dataclasses look it up
    module.__file__ = str(path)
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    with users_code(f"loading {path}", BadInput):
        # Not by an import, whose cache misses an edit made within the same second
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    if not hasattr(module, "world"):
        raise BadInput(f"{path} defines no `world`; end it with a line such as world = Arena()")
    return module.world


def checked_size(size: Any, what: str) -> int:
    """Check that a robot's table can hold a world's number of states, or of actions."""
    if size not in range(2, MAX_SIZE + 1):
        raise BadInput(f"a robot's table holds 2 to {MAX_SIZE} {what}, and the world has {size!r}")
    return int(size)


class ObjectBackend:
    """Makes the moves in an object with `states`, `actions`, `reset()` and `step(action)`."""

    def __init__(self, world: Any) -> None:
        needed = ("states", "actions", "reset", "step")
        if isinstance(world, type):
            raise BadInput(f"the world must be an object, not a class; write {world.__name__}()")
        if missing := [name for name in needed if not hasattr(world, name)]:
            raise BadInput(
                "a world is a Gymnasium environment, or has states, actions, reset() and"
                f" step(action); this {type(world).__name__} lacks {', '.join(missing)}"
            )
        self.states = checked_size(world.states, "states")
        self.actions = checked_size(world.actions, "actions")
        self.physical = bool(getattr(world, "physical", True))
        self.moves_receiver = bool(getattr(world, "moves_receiver", False))
        self._world = world

    def begin(self, seed: int) -> Observation:
        with users_code("the world's reset()"):
            if callable(getattr(self._world, "seed", None)):
                self._world.seed(seed)
            return sensing.observation(_plain(self._world.reset()), self.states)

    def move(self, action: int) -> Observation:
        with users_code(f"the world's step({action})"):
            return sensing.observation(_plain(self._world.step(action)), self.states)


def _plain(report: Any) -> Any:
    """Put Python's numbers in place of numpy's."""
    if isinstance(report, tuple | list):
        return tuple(map(_plain, report))
    return report.tolist() if hasattr(report, "tolist") else report
