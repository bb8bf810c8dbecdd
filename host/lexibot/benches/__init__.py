"""A bench is where a run's robots are: it reaches them, and finds them again."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from lexibot.games.experiment import Experiment
from lexibot.links import Link


class Reached(NamedTuple):
    name: str
    link: Link


class Bench(Protocol):
    concurrent: bool  # whether playing several acts at once saves time

    def present(self) -> Sequence[str] | None:
        """The names of the robots that are there; None if the bench makes as many as needed."""

    def connect(self, experiment: Experiment) -> list[Reached]:
        """A link to each of the experiment's robots, in the order of their places."""

    def find(self, name: str) -> Link | None:
        """Look once for a robot whose link was lost."""

    def close(self) -> None: ...


@runtime_checkable
class OnAir(Protocol):
    """A bench whose robots can reach each other, and so play their acts directly."""

    wait: float  # seconds to keep trying an act that breaks off

    def address_of(self, name: str) -> bytes:
        """Where the other robots' radios reach this one."""
