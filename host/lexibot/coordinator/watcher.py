"""How a run in progress tells a display, or a script, what is happening."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lexibot.coordinator.seat import Seat
from lexibot.games.experiment import Experiment, Game
from lexibot.games.rows import Exchange, Round
from lexibot.runlog.rows import Fault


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
        """The run is ending, in whatever way. Let go of any act that `exchanged` is holding."""


class Watchers(Watcher):
    """Tells several watchers in turn, of one exchange at a time."""

    def __init__(self, *watchers: Watcher) -> None:
        self._watchers = watchers
        self._one_exchange = threading.Lock()

    def started(self, scene: Scene) -> None:
        for watcher in self._watchers:
            watcher.started(scene)

    def exchanged(self, exchange: Exchange) -> None:
        with self._one_exchange:
            for watcher in self._watchers:
                watcher.exchanged(exchange)

    def faulted(self, fault: Fault) -> None:
        for watcher in self._watchers:
            watcher.faulted(fault)

    def round_ended(self, played: Round) -> None:
        for watcher in self._watchers:
            watcher.round_ended(played)

    def stopped(self) -> None:
        for watcher in self._watchers:
            watcher.stopped()
