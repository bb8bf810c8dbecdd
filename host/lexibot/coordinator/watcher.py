"""How a run in progress tells a display, or a script, what is happening."""

import threading
from array import array
from collections.abc import Callable, Sequence
from pathlib import Path

from lexibot.games.experiment import Experiment
from lexibot.games.lexicon import LexiconExperiment
from lexibot.games.rounds import Exchange, Round
from lexibot.measures.language import Choices
from lexibot.measures.outcome import Outcome
from lexibot.runlog.rows import Fault
from lexibot.util.text import printable
from lexibot.worlds import LiveWorldSpec
from lexicore.games.lexicon import LexiconGame
from lexicore.games.roles import Playable


class Scene:
    """A run in progress, for a watcher to look at."""

    replayed = False  # whether it is being shown again from its log

    def __init__(
        self,
        experiment: Experiment,
        game: Playable,
        robots: Sequence[str],
        log: Path,
        latency: Callable[[int], float | None] | None = None,
    ) -> None:
        self.experiment = experiment
        self.robots = list(map(printable, robots))  # their names
        self.log = log
        self._game = game
        self.linked = latency is not None  # virtual robots have no links, and nor has a replay
        # A robot's mean seconds to answer in this round, if it was asked
        self.latency = latency or (lambda place: None)

    @property
    def rounds(self) -> int:
        """How many rounds have been played."""
        return self._game.rounds

    @property
    def max_rounds(self) -> int:
        return self._game.max_rounds

    @property
    def exchanges(self) -> int:
        return self._game.exchanges

    @property
    def newest(self) -> int | None:
        """The place of the last robot that came during the run, if any has."""
        if isinstance(self.experiment, LexiconExperiment) and isinstance(self._game, LexiconGame):
            return self.experiment.newest(self._game.joined - len(self.robots))
        return None

    def choices(self) -> Choices:
        """What each robot would now do for each meaning; -1 where it is undecided."""
        return self.experiment.language(self._tables())

    def efficiency(self) -> float | None:
        """The efficiency at this moment, also within a round; None if it is not known yet."""
        game = self._game
        if isinstance(self.experiment.world, LiveWorldSpec) and not game.rounds:
            return None  # such a world is scored only after each trial
        # A lexicon's own `right` holds only between two rounds.
        return (game.examined() if isinstance(game, LexiconGame) else game.right()) / game.chances()

    def _tables(self) -> "list[array[int]]":
        return [agent.table.cells for agent in self._game.agents()]


class Watcher:
    """Override what you need. `exchanged` and `faulted` may come from several threads at once."""

    @property
    def pauses(self) -> bool:
        """Whether people follow each exchange. The robots then play in turn, and learn at once."""
        return False

    @property
    def reads_log(self) -> bool:
        """Whether each round must be in the log by `round_ended`; so if that is overridden."""
        return type(self).round_ended is not Watcher.round_ended

    def study_started(self, seeds: range) -> None:
        """The runs that follow belong to a study of these seeds."""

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

    def finished(self, outcome: Outcome) -> None:
        """The run was played to its end, and has stopped."""


class Watchers(Watcher):
    """Tells several watchers in turn, of one exchange at a time."""

    def __init__(self, *watchers: Watcher) -> None:
        self._watchers = watchers
        self._one_exchange = threading.Lock()

    @property
    def pauses(self) -> bool:
        return any(watcher.pauses for watcher in self._watchers)

    @property
    def reads_log(self) -> bool:
        return any(watcher.reads_log for watcher in self._watchers)

    def study_started(self, seeds: range) -> None:
        for watcher in self._watchers:
            watcher.study_started(seeds)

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

    def finished(self, outcome: Outcome) -> None:
        for watcher in self._watchers:
            watcher.finished(outcome)
