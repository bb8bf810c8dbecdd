"""A bench is where a run's robots are: it reaches them, and finds them again."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from lexibot.errors import BadInput
from lexibot.experiment import Experiment
from lexibot.links import Link
from lexibot.where import Where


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


def open_bench(where: Where) -> Bench:
    if where.program and where.on != "micropython":
        raise BadInput("--program goes with --on micropython; boards get theirs from `flash`")
    if where.port and where.on not in (None, "boards"):
        raise BadInput(f"--port names boards, so it does not go with --on {where.on}")
    if where.on == "radio":
        from lexibot.benches.radio import RadioBench

        return RadioBench(where)
    for option in ("team", "address", "gateway"):
        if getattr(where, option):
            raise BadInput(f"--{option} is for robots on a radio; add --on radio")
    if where.link == "gateway" or (where.link == "udp" and where.on != "micropython"):
        others = " or --on micropython" if where.link == "udp" else ""
        raise BadInput(f"--link {where.link} needs --on radio{others}")
    if where.port or where.on == "boards" or (where.robot and where.on is None):
        from lexibot.benches.boards import BoardBench

        return BoardBench(where)
    if where.robot:
        raise BadInput("--robot picks among flashed robots; use it with --on boards or --on radio")
    if where.link == "udp":
        from lexibot.benches.loopback import LoopbackBench

        return LoopbackBench(where)
    if where.on == "micropython":
        from lexibot.benches.processes import ProcessBench

        return ProcessBench(where.program)
    from lexibot.benches.virtual import VirtualBench

    return VirtualBench()


def made_up_names(experiment: Experiment) -> list[str]:
    if experiment.settings.game == "oneway":
        return ["sender", "receiver"]
    return [f"robot-{place}" for place in range(experiment.settings.robots)]
