"""A run's robots, and work that is done on several of them at once."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any

from lexibot.benches import Bench, OnAir
from lexibot.coordinator.direct_acts import DirectActs
from lexibot.coordinator.seat import Seat
from lexibot.games.experiment import Experiment
from lexibot.games.rounds import Checkable, Exchange, PlayAct, Team
from lexibot.runlog.rows import OnFault
from lexicore.games.roles import Ask, Playable, Talker

WAKE_SECONDS = 0.2  # an untimed wait can sleep through Ctrl-C


class SeatedTeam(Team):
    """Robots on a bench, reached through `seats`. The game's own agents are their twins."""

    def __init__(
        self,
        experiment: Experiment,
        game: Playable,
        bench: Bench,
        wait_seconds: float,
        keep: Callable[[Sequence[Exchange]], None],
        on_exchange: Callable[[Exchange], None],
        on_fault: OnFault,
    ) -> None:
        super().__init__(game, keep)
        self._bench = bench
        self._on_exchange = on_exchange
        self._cancelled = threading.Event()
        rule = experiment.rule.wire_name
        self.seats = [
            Seat(reached, agent, rule, bench, wait_seconds, on_fault, self._cancelled)
            for reached, agent in zip(bench.connect(experiment), game.agents(), strict=True)
        ]
        self._pool = ThreadPoolExecutor(len(self.seats)) if bench.concurrent else None

    def players(self, stand_in: Callable[[Ask], Checkable]) -> Sequence[Any]:
        self.enrol()
        return [stand_in(seat.ask) for seat in self.seats]

    def act_player(self, talkers: Sequence[Talker]) -> PlayAct:
        if isinstance(self._bench, OnAir):
            return DirectActs(self.seats, self._bench)
        return super().act_player(talkers)

    def together(self, work: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        """Do the work on every item at once. The first failure stops the rest."""
        items = list(items)
        if self._pool is None or len(items) < 2:
            return super().together(work, items)
        futures = [self._pool.submit(work, item) for item in items]
        pending = set(futures)
        while pending:
            done, pending = wait(pending, WAKE_SECONDS, FIRST_EXCEPTION)
            for future in done:
                future.result()
        return [future.result() for future in futures]

    def exchanged(self, exchange: Exchange) -> None:
        self._on_exchange(exchange)

    def check(self, players: Sequence[Checkable]) -> None:
        self.together(lambda player: player.check(), players)

    def enrol(self) -> None:
        """Bring in step each robot whose place the game has given to a new one."""
        game = self.game
        changed = [p for p, seat in enumerate(self.seats) if seat.stream != game.streams[p]]
        self.together(lambda p: self.seats[p].enrol(game.seed, game.streams[p]), changed)

    def stop(self) -> None:
        """End all work in progress. The links stay open, for the bench's next run."""
        self._cancelled.set()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
