"""Keeps the dashboard on a terminal up to date."""

import io
import os
import sys
import threading
import time
from contextlib import ExitStack, redirect_stderr, redirect_stdout

from rich.console import Console
from rich.control import Control

from lexibot.cli.dashboard import Dashboard
from lexibot.cli.view import STEP_HINT, View
from lexibot.coordinator.watcher import Scene, Watcher
from lexibot.games.rounds import Exchange, Round
from lexibot.runlog.rows import Fault, FaultKind

FRAME_SECONDS = 0.1
PLAY_PER_DRAW = 25  # so that drawing costs a run at full speed 4% at most
LAST_WRITES = 20  # in which the notes to show are sought


class _Notes(io.TextIOBase):
    """Holds all that is printed while the dashboard covers the screen."""

    def __init__(self) -> None:
        self.parts: list[str] = []

    def write(self, text: str) -> int:
        self.parts.append("" + text)  # which refuses bytes, as a text file must
        return len(text)


class LiveView(View):
    """Fills the terminal with the dashboard, from the first run's start until it is closed.

    The run's own threads draw each new state. Another draws the last one again when the terminal
    is resized or something is printed, since the run may be paused.
    """

    def __init__(self, pauses: Watcher, *, step: bool) -> None:
        super().__init__(pauses, step=step)
        self._console = Console(file=sys.stderr)
        self._lock = threading.Lock()
        self._on_close = ExitStack()
        self._closed = threading.Event()
        self._notes = _Notes()
        self._drawn = (0, 0), 0  # for a screen of this size, with so many notes
        self._next_frame = 0.0

    @staticmethod
    def possible() -> bool:
        """Tell whether the terminal can redraw itself and show the dashboard's symbols."""
        console = Console(stderr=True)
        return console.is_interactive and not (console.options.ascii_only or console.legacy_windows)

    def started(self, scene: Scene) -> None:
        if self.first_run:
            self._take_screen()
        super().started(scene)
        with self._lock:
            self._dashboard = Dashboard(scene, self.place_in_study)
            self._update(now=self.slow)

    def exchanged(self, exchange: Exchange) -> None:
        with self._lock:
            self._dashboard.add_exchange(exchange)
            self._update(now=self.slow)

    def faulted(self, fault: Fault) -> None:
        super().faulted(fault)
        with self._lock:
            if not self.first_run:
                self._dashboard.add_fault(fault)
                self._update(now=fault.kind not in (FaultKind.RETRY, FaultKind.PRINT))

    def round_ended(self, played: Round) -> None:
        self._dashboard.add_efficiency(played.efficiency)

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            self._on_close.close()

    def _take_screen(self) -> None:
        console, enter = self._console, self._on_close.enter_context
        self._on_close.callback(lambda: console.file.write("".join(self._notes.parts)))
        enter(console.screen())
        enter(redirect_stderr(self._notes))
        if sys.stdout.isatty():
            enter(redirect_stdout(self._notes))
        threading.Thread(target=self._follow_terminal, daemon=True).start()

    def _update(self, *, now: bool) -> None:
        began = time.monotonic()
        if now or began >= self._next_frame:
            self._dashboard.look()
            self._seen = self._dashboard
            self._draw()
            took = time.monotonic() - began
            self._next_frame = began + max(FRAME_SECONDS, PLAY_PER_DRAW * took)

    def _follow_terminal(self) -> None:
        while not self._closed.wait(FRAME_SECONDS):
            with self._lock:
                size, notes = self._drawn
                idle = time.monotonic() > self._next_frame + FRAME_SECONDS
                printed = idle and notes < len(self._notes.parts)
                if self._next_frame and (printed or size != self._size()):
                    self._draw()

    def _draw(self) -> None:
        if self._closed.is_set():
            return
        console, parts = self._console, self._notes.parts
        console.size = size = self._size()
        self._drawn = size, len(parts)
        notes = "".join(parts[-LAST_WRITES:]).splitlines()
        picture = self._seen.picture(*size, notes, STEP_HINT if self.step and self.slow else "")
        with console:
            console.update_screen_lines(picture.lines())
            console.control(Control.move_to(0, 1))  # from where an echoed Enter scrolls nothing

    def _size(self) -> tuple[int, int]:
        """Ask the terminal itself, since rich would keep to $COLUMNS when it is resized."""
        columns, lines = os.get_terminal_size(self._console.file.fileno())
        return columns or 80, lines or 24
