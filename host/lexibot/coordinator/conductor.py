"""Takes one run from its start, or its last logged round, to its end."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from lexibot.benches import Bench
from lexibot.benches.virtual import VirtualBench
from lexibot.coordinator.physical_world import needs_programs, reach_world
from lexibot.coordinator.team import SeatedTeam
from lexibot.coordinator.virtual_team import VirtualTeam
from lexibot.coordinator.watcher import Scene, Watcher
from lexibot.errors import BadInput, LexibotError
from lexibot.games.experiment import Experiment
from lexibot.links.connection import frames_are_shown
from lexibot.measures.outcome import Outcome, outcome_of
from lexibot.runlog.rows import Fault, FaultKind
from lexibot.runlog.writer import LogWriter
from lexibot.settings.where import Where
from lexibot.util import shell


def conduct(
    experiment: Experiment, where: Where, bench: Bench, log: LogWriter, watcher: Watcher
) -> Outcome:
    """Play the run, or what is left of it, and log it."""
    try:
        return _Conductor(experiment, where, log, watcher).play(bench)
    except BaseException as error:
        if log.begun and not isinstance(error, BadInput):
            advise_resume(error, log.path)
        raise


def advise_resume(error: BaseException, path: Path) -> None:
    """Add to an error how to go on. A study's advice replaces that of the run within it."""
    error.__notes__ = [f"Continue with: {shell.command('lexibot', 'resume', path)}"]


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
        experiment, game, log, watcher = self.experiment, self.game, self.log, self.watcher
        if log.begun:
            log.load_checkpoint(game)
        with ExitStack() as on_exit:
            on_exit.callback(self.log_last_rounds)
            team = self.team_on(bench)
            on_exit.callback(team.close)
            on_exit.callback(watcher.stopped)  # first: it may be holding up an act
            robots = team.introduce()
            reach_world(experiment, game, team.seats, log, self.on_fault)
            if log.begun:
                self.on_fault("", FaultKind.RESUMED, f"after {game.rounds} rounds")
            else:
                log.begin(experiment, self.where, robots, game)
            team.enrol()
            names = [robot.name for robot in robots]
            watcher.started(Scene(experiment, game, names, log.path, team.latency))
            # Virtual rounds can be played again, and are often shorter than a commit.
            at_once = bool(team.seats) or watcher.reads_log or watcher.pauses
            while not game.over():
                team.followed = watcher.pauses
                played = experiment.play_round(team)
                latencies = [seat.latency.take() for seat in team.seats]
                log.add_round(played, latencies, list(self.take_faults()), game, at_once=at_once)
                watcher.round_ended(played)
            tables = team.finish()
            outcome = outcome_of(game, experiment.measures, tables)
            log.finish(outcome, tables, list(self.take_faults()))
        watcher.finished(outcome)
        return outcome

    def team_on(self, bench: Bench) -> SeatedTeam | VirtualTeam:
        """Virtual robots get links only to show their frames, or to say what program they lack."""
        experiment, told = self.experiment, (self.watcher.exchanged, self.log.add_exchanges)
        if type(bench) is VirtualBench and not (frames_are_shown() or needs_programs(experiment)):
            return VirtualTeam(experiment, self.game, *told)
        return SeatedTeam(experiment, self.game, bench, self.where.wait, self.on_fault, *told)

    def on_fault(self, robot: str, kind: FaultKind, detail: str) -> None:
        fault = Fault(time.time(), self.game.rounds, robot, kind, detail)
        self.faults.append(fault)
        self.watcher.faulted(fault)

    def take_faults(self) -> Iterator[Fault]:
        while self.faults:
            yield self.faults.popleft()

    def log_last_rounds(self) -> None:
        """Log the rounds that are held, and the faults that say why the run stopped."""
        if self.log.begun:
            with suppress(LexibotError):  # the log itself may be what failed
                self.log.commit(list(self.take_faults()))
