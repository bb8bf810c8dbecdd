"""What a run log holds, as Python values. Rounds, robots, meanings and signals count from 0."""

from collections.abc import Callable
from enum import StrEnum, auto
from typing import Any, NamedTuple


class FaultKind(StrEnum):
    """What can go wrong during a run, and the recoveries. The log holds the values."""

    RETRY = auto()  # a request was sent again
    LOST = auto()
    FOUND = auto()
    REBOOT = auto()
    REPLAY = auto()  # an act between two robots broke off
    DISAGREEMENT = auto()  # between a robot and its twin
    FAILURE = auto()  # the robot could not carry out a request
    PROGRAM = auto()  # its program did not load
    UNSAVED = auto()  # its tables are not in its flash
    ABANDONED = auto()  # a trial in a physical world
    RESUMED = auto()
    PRINT = auto()  # no fault: a line that the robot's program printed


class Fault(NamedTuple):
    time: float
    round: int
    robot: str
    kind: FaultKind
    detail: str


OnFault = Callable[[str, FaultKind, str], None]  # the robot, the kind, the detail


class Participant(NamedTuple):
    """A robot that took part in a run."""

    name: str
    address: str
    about: dict[str, Any]  # the board, its MicroPython and its firmware's build


class Latency:
    """One robot's requests in one round."""

    def __init__(self) -> None:
        self.requests = 0
        self.seconds = 0.0
        self.worst = 0.0

    def add(self, seconds: float) -> None:
        self.requests += 1
        self.seconds += seconds
        self.worst = max(self.worst, seconds)

    def take(self) -> tuple[int, float, float]:
        taken = self.requests, self.seconds, self.worst
        self.requests, self.seconds, self.worst = 0, 0.0, 0.0
        return taken
