"""A run's robots, and work that is done on several of them at once."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any

from lexibot.benches import Bench
from lexibot.coordinator.seat import Seat
from lexibot.games.experiment import Experiment, Game
from lexibot.games.rounds import in_turn
from lexibot.runlog.rows import OnFault

WAKE_SECONDS = 0.2  # an untimed wait can sleep through Ctrl-C


class Team:
    """The game's own agents are the twins; the robots are reached through `seats`."""

    def __init__(
        self,
        experiment: Experiment,
        game: Game,
        bench: Bench,
        wait_seconds: float,
        on_fault: OnFault,
    ) -> None:
        self.game = game
        self.bench = bench
        self._cancelled = threading.Event()
        rule = experiment.rule.wire_name
        self.seats = [
            Seat(reached, agent, rule, bench, wait_seconds, on_fault, self._cancelled)
            for reached, agent in zip(bench.connect(experiment), game.agents(), strict=True)
        ]
        self._pool = ThreadPoolExecutor(len(self.seats)) if bench.concurrent else None

    def together(self, work: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        """Do the work on every item at once. The first failure stops the rest."""
        items = list(items)
        if self._pool is None or len(items) < 2:
            return in_turn(work, items)
        futures = [self._pool.submit(work, item) for item in items]
        pending = set(futures)
        while pending:
            done, pending = wait(pending, WAKE_SECONDS, FIRST_EXCEPTION)
            for future in done:
                future.result()
        return [future.result() for future in futures]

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
