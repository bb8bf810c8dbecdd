"""Robots in this process."""

from lexibot.benches import Reached
from lexibot.games.experiment import Experiment
from lexibot.links import Link
from lexibot.links.virtual import VirtualLink


class VirtualBench:
    concurrent = False

    def present(self) -> None:
        return None

    def connect(self, experiment: Experiment) -> list[Reached]:
        return [Reached(name, VirtualLink(name)) for name in experiment.robot_names]

    def find(self, name: str) -> Link:
        return VirtualLink(name)

    def close(self) -> None:
        pass
