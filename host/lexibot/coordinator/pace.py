"""Watchers that slow a run down, for a class to follow. They do not change its result."""

import os
import threading
from collections.abc import Callable
from queue import SimpleQueue

from lexibot.coordinator.watcher import Scene, Watcher
from lexibot.errors import BadInput
from lexibot.games.rounds import Exchange

MAX_PACE = 60


class Pace(Watcher):
    """Pauses after each exchange."""

    def __init__(self, seconds: float) -> None:
        if not 0 <= seconds <= MAX_PACE:
            raise BadInput(f"pace must be from 0 to {MAX_PACE} seconds, not {seconds:g}")
        self._seconds = seconds
        self._stopped = threading.Event()

    @property
    def pauses(self) -> bool:
        return self._seconds > 0

    def started(self, scene: Scene) -> None:
        self._stopped.clear()

    def exchanged(self, exchange: Exchange) -> None:
        self._stopped.wait(self._seconds)

    def stopped(self) -> None:
        self._stopped.set()


def _enter_alone() -> bool:
    """Unbuffered, since a thread left waiting in `sys.stdin` aborts Python as it exits."""
    with os.fdopen(0, "rb", buffering=0, closefd=False) as keys:
        return keys.readline().isspace()


class Step(Watcher):
    """Waits for Enter after each exchange. Any other line, or the end of input, ends the pauses.

    Or pass a `wait` of your own, which returns whether to pause again.
    """

    def __init__(self, wait: Callable[[], bool] = _enter_alone) -> None:
        self._wait = wait
        self._stepping = self._running = True
        self._go_on: SimpleQueue[None] = SimpleQueue()
        self._one_question = threading.Lock()

    @property
    def pauses(self) -> bool:
        return self._stepping

    def started(self, scene: Scene) -> None:
        self._go_on = SimpleQueue()
        self._running = True

    def exchanged(self, exchange: Exchange) -> None:
        with self._one_question:
            if self._stepping and self._running:
                # A read cannot be cancelled, so it gets a thread that nothing waits for.
                threading.Thread(target=self._ask, daemon=True).start()
                self._go_on.get()

    def stopped(self) -> None:
        self._running = False
        self._go_on.put(None)

    def _ask(self) -> None:
        try:
            self._stepping = self._wait()
        finally:
            self._go_on.put(None)
