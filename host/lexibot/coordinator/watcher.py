"""How a run in progress tells a display, or a script, what is happening."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lexibot.coordinator.seat import Seat
from lexibot.experiment import Experiment, Game
from lexibot.runlog.rows import Exchange, Fault, Round


class Scene(NamedTuple):
    """For reading only. The game's agents are the robots' twins."""

    experiment: Experiment
    game: Game
    seats: Sequence[Seat]
    log: Path


class Watcher:
    """Override what you need. `exchanged` and `faulted` may come from several threads at once."""

    def started(self, scene: Scene) -> None:
        pass

    def exchanged(self, exchange: Exchange) -> None:
        """The act waits for this call, so sleeping here slows the run down."""

    def faulted(self, fault: Fault) -> None:
        pass

    def round_ended(self, played: Round) -> None:
        """The round is now in the log."""

    def stopped(self) -> None:
        """The run has ended, in whatever way."""
