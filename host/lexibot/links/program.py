"""Asks a robot to run its program's hooks. None of these requests goes to a twin."""

import struct
from contextlib import suppress

import msgspec

from lexibot.errors import BadInput
from lexibot.links import Link, LinkLost
from lexibot.links.connection import Connection, RobotFailed
from lexibot.util.text import printable
from lexicore.wire import messages as m

STOP_SECONDS = 0.3  # with its last try about half a second, so that Ctrl-C ends a command in one


class ProgramStatus(msgspec.Struct, frozen=True):
    """What a robot says about its program. This default stands for none."""

    file: str | None = None
    hooks: tuple[str, ...] = ()
    seconds: float = 0  # that a hook may take
    loaded: bool = False
    problem: str | None = None

    def require(self, robot: str, hook: str, purpose: str) -> None:
        """Refuse a robot that lacks the hook. `purpose` is "be this world's sender", say."""
        if hook in self.hooks:
            return
        cause, step = f"it has no program that defines {hook}()", "install a program"
        if self.file and not self.loaded:
            cause, step = f"its program does not load: {self.problem}", "mend it, and install it"
        raise BadInput(
            f"the robot {robot} cannot {purpose}: {cause}; {step} with"
            " `lexibot flash --program FILE`, or try it with --on micropython --program FILE"
        )


def start_trial(connection: Connection) -> None:
    connection.ask(m.START_TRIAL)


def perform(connection: Connection, action: int) -> None:
    connection.ask(m.PERFORM, bytes((action,)))


def sense_state(connection: Connection, states: int) -> tuple[int, int]:
    """The state or ending that the robot senses, and the reward."""
    state, reward = struct.unpack("<2h", connection.ask(m.SENSE, bytes((states,))))
    return state, reward


def sense_meaning(connection: Connection, meanings: int) -> int:
    return connection.ask(m.SENSE_MEANING, bytes((meanings,)))[0]


def emit(connection: Connection, signal: int) -> None:
    """Have the robot make a signal; return when it has finished."""
    connection.ask(m.EMIT, bytes((signal,)))


def begin_detecting(connection: Connection, signals: int) -> None:
    """Start the robot's detect(); return as it begins to listen."""
    while not connection.ask(m.DETECT, bytes((signals,)))[0]:
        pass  # its first reply was lost, and it has given up listening since


def detected(connection: Connection) -> int | None:
    """Wait for detect() to end. None if it heard no signal, or the robot was set up since."""
    answer = connection.ask(m.DETECTED)[0]
    return answer - 1 if answer else None


def take_prints(connection: Connection) -> list[str]:
    """The lines that the program has printed since they were last taken."""
    text = chunk = connection.ask(m.PRINTS)
    while len(chunk) == m.MAX_PAYLOAD:
        text += (chunk := connection.ask(m.PRINTS))
    return [printable(line.expandtabs()) for line in text.decode(errors="replace").splitlines()]


def stop_robot(link: Link, *, release: bool = False) -> None:
    """Have the robot call stop(), whatever state the run is in. `release` lets loop() start again.

    This never raises. A robot that is busy in a hook finds the request when that returns.
    """
    with suppress(LinkLost, RobotFailed):
        Connection(link, STOP_SECONDS).ask(m.STOP, bytes((release,)))


def save_tables(connection: Connection, meaning_names: tuple[str, ...] | list[str] = ()) -> None:
    """End the robot's run: it keeps its tables, and the names that its program may use."""
    names = "\n".join(meaning_names).encode()
    for start in range(0, len(names), m.MAX_PAYLOAD):
        connection.ask(m.NAMES, names[start : start + m.MAX_PAYLOAD])
    connection.ask(m.SAVE)
