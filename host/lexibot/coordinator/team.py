"""A run's robots, and work that is done on several of them at once."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any

from lexibot.benches import Bench, OnAir
from lexibot.coordinator.direct_acts import DirectActs
from lexibot.coordinator.medium import AudibleMedium, PhysicalMedium
from lexibot.coordinator.seat import Seat
from lexibot.games.experiment import Experiment
from lexibot.games.rounds import ROBOT_COLUMNS, Checkable, Exchange, PlayAct, Team, ignore
from lexibot.links import program
from lexibot.runlog.rows import OnFault, Participant
from lexibot.util.threads import at_once
from lexicore.channel import Channel
from lexicore.games.roles import Ask, Medium, Playable, Talker
from lexicore.wire.messages import NO_OUTCOME

WAKE_SECONDS = 0.2  # an untimed wait can sleep through Ctrl-C


def prepare_trial(seat: Seat) -> None:
    if "start_trial" in seat.program.hooks:
        seat.call_hook(program.start_trial)


class SeatedTeam(Team):
    """Robots on a bench, reached through `seats`. The game's own agents are their twins."""

    def __init__(
        self,
        experiment: Experiment,
        game: Playable,
        bench: Bench,
        wait_seconds: float,
        on_fault: OnFault,
        on_exchange: Callable[[Exchange], None] = ignore,
        keep: Callable[[Sequence[Exchange]], None] = ignore,
    ) -> None:
        super().__init__(game, keep, self._exchanged)
        self.experiment = experiment
        self._on_exchange = on_exchange
        self._cancelled = threading.Event()
        self._released = False
        self.followed = False  # by people, one exchange after another
        robots = zip(bench.connect(experiment), game.agents(), experiment.rules, strict=True)
        self.seats = [
            Seat(reached, agent, rule.wire_name, bench, wait_seconds, on_fault, self._cancelled)
            for reached, agent, rule in robots
        ]
        self._pool = ThreadPoolExecutor(len(self.seats)) if bench.concurrent else None
        self._direct = None
        if isinstance(bench, OnAir) and experiment.robots_can_play_directly:
            self._direct = DirectActs(self.seats, bench)

    def introduce(self) -> list[Participant]:
        """Ask each robot about itself, and refuse one whose program cannot serve this run."""
        abouts = self.together(Seat.describe, self.seats)
        for place, seat in enumerate(self.seats):
            for hook, purpose in self.experiment.needed_hooks(place):
                seat.program.require(seat.name, hook, purpose)
        # Two signals in one room would drown each other, and an object is shown to one pair.
        self.one_act_at_a_time = any(
            "emit" in seat.program.hooks or any(self.experiment.needed_hooks(place))
            for place, seat in enumerate(self.seats)
        )
        return [
            Participant(seat.name, seat.connection.link.address, about)
            for seat, about in zip(self.seats, abouts, strict=True)
        ]

    def enrol(self) -> None:
        """Bring in step each robot whose place the game has given to a new one."""
        game = self.game
        changed = [p for p, seat in enumerate(self.seats) if seat.stream != game.streams[p]]
        self.together(lambda p: self.seats[p].enrol(game.seed, game.streams[p]), changed)

    def players(self, stand_in: Callable[[Ask], Checkable]) -> Sequence[Any]:
        self.enrol()
        self._players: Sequence[Any] = [stand_in(seat.ask) for seat in self.seats]
        return self._players

    def act_player(self, talkers: Sequence[Talker]) -> PlayAct:
        return self._direct or super().act_player(talkers)

    def medium(self, channel: Channel, speaker: int, listener: int) -> Medium:
        if self.experiment.physical_signals:
            return PhysicalMedium(channel, self.seats[speaker], self.seats[listener])
        if "emit" in self.seats[speaker].program.hooks:
            return AudibleMedium(channel, self.seats[speaker])
        return channel

    def sense(self, speaker: int, listener: int) -> tuple[int, int]:
        pair = self.seats[speaker], self.seats[listener]
        self.together(prepare_trial, pair)
        meanings = self.experiment.meanings
        spoken, sensed = (seat.call_hook(program.sense_meaning, meanings) for seat in pair)
        return spoken, sensed

    def together(self, work: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        """Do the work on every item at once. The first failure stops the rest."""
        items = list(items)
        if self._pool is None or self.followed or len(items) < 2:
            return super().together(work, items)
        futures = [self._pool.submit(work, item) for item in items]
        pending = set(futures)
        while pending:
            done, pending = wait(pending, WAKE_SECONDS, FIRST_EXCEPTION)
            for future in done:
                future.result()
        return [future.result() for future in futures]

    def _exchanged(self, exchange: Exchange) -> None:
        if self.followed:  # otherwise a robot learns an outcome with its next request
            for place in (getattr(exchange, r) for r in ROBOT_COLUMNS if hasattr(exchange, r)):
                if self._players[place].outcome != NO_OUTCOME:
                    self._players[place].check()
        self._on_exchange(exchange)

    def check(self, players: Sequence[Checkable]) -> None:
        self.together(lambda player: player.check(), players)
        self.together(Seat.pass_on_prints, self._programmed())

    def latency(self, place: int) -> float | None:
        """The mean seconds that a robot has taken to answer in this round, if it has been asked."""
        latency = self.seats[place].latency
        return latency.seconds / requests if (requests := latency.requests) else None

    def finish(self) -> list[bytes]:
        """Read the tables back. Each robot then keeps its own, and goes back to its program."""
        tables = self.together(Seat.read_table, self.seats)
        self.together(lambda seat: seat.save(self.experiment.given_names), self.seats)
        self._released = True
        self.together(Seat.pass_on_prints, self._programmed())
        return tables

    def release(self) -> None:
        """Like `finish`, but the robots keep the tables that they had."""
        self._stop_robots(release=True)

    def close(self) -> None:
        """End all work in progress, and leave every robot still. The links stay open."""
        self._cancelled.set()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        if not self._released:
            self._stop_robots(release=False)

    def _programmed(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.program.hooks]

    def _stop_robots(self, *, release: bool) -> None:
        links = [seat.connection.link for seat in self._programmed()]
        at_once(lambda link: program.stop_robot(link, release=release), links)
        self._released = True
