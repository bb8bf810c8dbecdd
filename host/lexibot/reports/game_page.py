"""The part of a run's page that depends on its game."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from matplotlib.figure import Figure

from lexibot.reports.curves import Curves, Timeline
from lexibot.reports.snapshots import Snapshot, read_snapshots
from lexibot.runlog.reader import RunLog
from lexibot.runlog.tallies import read_standing


class GamePage:
    """What any game's page shows. A game's own subclass and template add to it."""

    template = "run.html"
    success_label = "rounds that succeeded"
    dictionary_title = "The commonest signal"
    word_headings: Sequence[str] = ("Meaning", "Signal", "Sent by")

    def __init__(self, log: RunLog, timeline: Timeline) -> None:
        self.log, self.timeline = log, timeline
        self.experiment = log.experiment
        self.standing = read_standing(log)
        self.robots = self.standing.robots
        self.meanings = list(range(self.experiment.meanings))  # those that can come up
        self.arrivals: list[int] = []  # the rounds played when each newcomer came

    @cached_property
    def snapshots(self) -> list[Snapshot]:
        return read_snapshots(self.log, self.timeline, self.meanings)

    @property
    def last(self) -> Snapshot:
        return self.snapshots[-1]

    def exchange_succeeded(self) -> str:
        """Return the SQL test of an exchange's success; "" if whole rounds succeed or fail."""
        return ""

    def chance_level(self) -> float | None:
        """Return the efficiency of robots that choose at random, where that is known."""
        return None

    def first_efficiency(self) -> float | None:
        """Return the efficiency before the first round, which no log holds, if the tables tell."""
        return None

    def figures(self, curves: Curves | None) -> Iterator[tuple[str, Figure]]:
        """Yield the game's own figures with their names. `curves` is None before any round."""
        yield from ()

    def stage_figures(self) -> dict[str, Figure]:
        """Draw for files what the game's own scripts draw on the page."""
        return {}

    def context(self) -> dict[str, Any]:
        """Return the values that the game's own template needs."""
        return {}


def page_type(game: str) -> type[GamePage]:
    """Find a game's page: the subclass in the module `reports.GAME`, or else `GamePage`."""
    module = f"{__package__}.{game}"
    if find_spec(module):
        import_module(module)
    return next((page for page in GamePage.__subclasses__() if page.__module__ == module), GamePage)
