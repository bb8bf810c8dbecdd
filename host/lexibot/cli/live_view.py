"""Keeps the dashboard on a terminal up to date."""

import threading
import time

from rich.console import Console
from rich.live import Live
from rich.text import Text

from lexibot.cli.dashboard import Dashboard
from lexibot.cli.view import STEP_HINT, View
from lexibot.coordinator.watcher import Scene
from lexibot.games.rounds import Exchange, Round
from lexibot.runlog.rows import Fault, FaultKind
from lexibot.util.text import printable

FRAME_SECONDS = 0.1
PLAY_PER_DRAW = 10  # so that drawing a large team costs the run a tenth at most


class LiveView(View):
    """Shows the dashboard on a terminal.

    It draws only when the run calls it, so a paused run shows a still picture.
    """

    def __init__(self, *, slow: bool, step: bool) -> None:
        super().__init__(slow=slow, step=step)
        self._lock = threading.Lock()
        self._dashboard: Dashboard | None = None
        self._next_frame = 0.0
        self._live = Live(
            console=Console(stderr=True),
            screen=step,  # each Enter is echoed, and would push an inline view up the screen
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    @staticmethod
    def possible() -> bool:
        """Tell whether the terminal can redraw itself and show the dashboard's symbols."""
        console = Console(stderr=True)
        return console.is_interactive and not console.options.ascii_only

    def started(self, scene: Scene) -> None:
        super().started(scene)
        self._dashboard = Dashboard(scene, self.place_in_study, STEP_HINT if self.step else "")
        self._live.start()
        self._draw(self._dashboard, now=True)

    def exchanged(self, exchange: Exchange) -> None:
        with self._lock:
            if self._dashboard:
                self._dashboard.add_exchange(exchange)
                self._draw(self._dashboard, now=self.slow)

    def faulted(self, fault: Fault) -> None:
        with self._lock:
            super().faulted(fault)
            if self._dashboard:
                self._dashboard.add_fault(fault)
                self._draw(
                    self._dashboard, now=fault.kind not in (FaultKind.RETRY, FaultKind.PRINT)
                )

    def round_ended(self, played: Round) -> None:
        if self._dashboard:
            self._dashboard.efficiencies.append(played.efficiency)

    def stopped(self) -> None:
        with self._lock:
            self._dashboard = None
            self._live.stop()

    def say(self, line: str) -> None:
        self._live.console.print(Text(printable(line)), soft_wrap=True)

    def _draw(self, dashboard: Dashboard, *, now: bool) -> None:
        began = time.monotonic()
        if now or began >= self._next_frame:
            self._live.update(dashboard.picture(*self._live.console.size), refresh=True)
            took = time.monotonic() - began
            self._next_frame = began + max(FRAME_SECONDS, PLAY_PER_DRAW * took)
