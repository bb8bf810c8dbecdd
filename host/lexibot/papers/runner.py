"""Plays the same seeds in every cell of a paper's tables."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from lexibot.simulator.simulation import Simulation, simulate


@dataclass
class Runner:
    """Plays a reproduction's runs, and reports how many are done in all."""

    seeds: range
    jobs: int | None
    progress: Callable[[int], None]
    done: int = 0

    def cell(self, game: str, **settings: Any) -> Simulation:
        """Simulate every seed with these settings."""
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
        """Yield the seeds, and count each as done, for runs that the caller plays itself."""
        for seed in self.seeds:
            yield seed
            self.done += 1
            self.progress(self.done)
