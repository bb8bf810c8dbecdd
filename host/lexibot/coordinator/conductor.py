"""Takes one run from its start, or its last logged round, to its end."""

import shlex
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from lexibot.benches import Bench
from lexibot.coordinator.lexicon_round import lexicon_round
from lexibot.coordinator.oneway_round import oneway_round
from lexibot.coordinator.physical_world import reach_world
from lexibot.coordinator.seat import Seat
from lexibot.coordinator.team import Team
from lexibot.coordinator.watcher import Scene, Watcher
from lexibot.errors import LexibotError
from lexibot.games.experiment import Experiment
from lexibot.games.rows import Exchange, Round, outcome_of
from lexibot.measures.outcome import Outcome
from lexibot.runlog.rows import Fault, FaultKind, Member
from lexibot.runlog.writer import LogWriter
from lexibot.settings.where import Where
from lexicore.games.lexicon import LexiconGame


def conduct(
    experiment: Experiment, where: Where, bench: Bench, log: LogWriter, watcher: Watcher
) -> Outcome:
    try:
        return _Conductor(experiment, where, log, watcher).play(bench)
    except BaseException as error:
        if log.begun:
            advise_resume(error, log.path)
        raise


def advise_resume(error: BaseException, path: Path) -> None:
    """A study's advice replaces that of the run within it."""
    error.__notes__ = [f"Continue with: lexibot resume {shlex.quote(str(path))}"]


class _Conductor:
    def __init__(
        self, experiment: Experiment, where: Where, log: LogWriter, watcher: Watcher
    ) -> None:
        self.experiment = experiment
        self.where = where
        self.log = log
        self.watcher = watcher
        self.game = experiment.build()
        self.game.start(experiment.settings.seed)
        self.faults: deque[Fault] = deque()

    def play(self, bench: Bench) -> Outcome:
        game, log = self.game, self.log
        if log.begun:
            log.load_checkpoint(game)
        with ExitStack() as on_exit:
            on_exit.callback(self.log_last_faults)
            team = Team(self.experiment, game, bench, self.where.wait, self.on_fault)
            on_exit.callback(team.stop)
            on_exit.callback(self.watcher.stopped)  # first: it may be holding up an act
            members = team.together(_introduce, team.seats)
            reach_world(self.experiment, team, log, self.on_fault)
            if log.begun:
                self.on_fault("", FaultKind.RESUMED, f"after {game.rounds} rounds")
            else:
                log.begin(self.experiment, self.where, members, game)
            team.enrol()
            self.watcher.started(Scene(self.experiment, game, team.seats, log.path))
            while not game.over():
                played, exchanges = self.play_round(team)
                latencies = [seat.latency.take() for seat in team.seats]
                log.add_round(played, exchanges, latencies, list(self.take_faults()), game)
                self.watcher.round_ended(played)
            tables = team.together(Seat.read_table, team.seats)
            team.together(Seat.save, team.seats)
            outcome = outcome_of(game, tables)
            log.finish(outcome, tables, list(self.take_faults()))
        return outcome

    def play_round(self, team: Team) -> tuple[Round, Sequence[Exchange]]:
        """Every robot is checked against its twin before the round counts."""
        if isinstance(self.game, LexiconGame):
            return lexicon_round(self.game, team, self.watcher.exchanged)
        return oneway_round(self.game, team, self.watcher.exchanged)

    def on_fault(self, robot: str, kind: FaultKind, detail: str) -> None:
        fault = Fault(time.time(), self.game.rounds, robot, kind, detail)
        self.faults.append(fault)
        self.watcher.faulted(fault)

    def take_faults(self) -> Iterator[Fault]:
        while self.faults:
            yield self.faults.popleft()

    def log_last_faults(self) -> None:
        """They say why a run stopped. If the log is what failed, its own error says more."""
        if self.log.begun and self.faults:
            with suppress(LexibotError):
                self.log.add_faults(list(self.take_faults()))


def _introduce(seat: Seat) -> Member:
    about = seat.describe()
    return Member(seat.name, seat.connection.link.address, about)
