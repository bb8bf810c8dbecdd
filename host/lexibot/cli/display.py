"""What the commands that play on robots show while they play."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from lexibot.cli.view import PlainView, View
from lexibot.coordinator.pace import Pace, Step
from lexibot.coordinator.watcher import Watcher, Watchers
from lexibot.links.connection import frames_are_shown


@contextmanager
def display(pace: float | None, step: bool) -> Iterator[Watcher]:
    """Show a live view on a terminal and plain lines elsewhere, slowed down if asked."""
    pauses = Watchers(*([Step()] if step else []), *([] if pace is None else [Pace(pace)]))
    with closing(_view()(pauses, step=step)) as view:
        yield Watchers(view, pauses) if pauses.pauses else view


def _view() -> type[View]:
    if sys.stderr.isatty() and not frames_are_shown():
        from lexibot.cli.live_view import LiveView  # rich is slow to import

        if LiveView.possible():
            return LiveView
    return PlainView
