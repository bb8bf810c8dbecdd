"""What the commands that play on robots show while they play."""

import sys

from lexibot.cli.view import PlainView, View
from lexibot.coordinator.pace import Pace, Step
from lexibot.coordinator.watcher import Watcher, Watchers


class Display(Watchers):
    """A live view on a terminal and plain lines elsewhere, slowed down if asked."""

    def __init__(self, pace: float | None = None, step: bool = False) -> None:
        pauses: list[Watcher] = [Step()] if step else []
        if pace is not None:
            pauses.append(Pace(pace))
        super().__init__(_view()(slow=step or bool(pace), step=step), *pauses)


def _view() -> type[View]:
    if sys.stderr.isatty():
        from lexibot.cli.live_view import LiveView  # rich is slow to import

        if LiveView.possible():
            return LiveView
    return PlainView
