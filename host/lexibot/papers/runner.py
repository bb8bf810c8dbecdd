"""Plays the same seeds in every cell of a paper's tables."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from lexibot.simulator.simulation import Simulation, simulate


@dataclass
class Runner:
    seeds: range
    jobs: int | None
    progress: Callable[[int], None]
    done: int = 0

    def cell(self, game: str, **settings: Any) -> Simulation:
        simulation = simulate(
            game,
            len(self.seeds),
            seed=self.seeds.start,
            jobs=self.jobs,
            progress=lambda done: self.progress(self.done + done),
            **settings,
        )
        self.done += len(self.seeds)
        return simulation

    def each_seed(self) -> Iterator[int]:
        """For runs that the caller plays itself."""
        for seed in self.seeds:
            yield seed
            self.done += 1
            self.progress(self.done)
