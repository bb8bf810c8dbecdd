"""The page of a `lexicon` run: the team, its dialects and its misunderstandings."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from lexibot.games.lexicon import LexiconExperiment
from lexibot.measures.language import column_choices, examiner_of
from lexibot.reports.curves import Curves, Timeline
from lexibot.reports.figure_kit import PANEL, bare, deepening, name_ticks
from lexibot.reports.game_page import GamePage
from lexibot.reports.network import SHAPES, network
from lexibot.reports.snapshots import Snapshot
from lexibot.reports.stage_figures import network_figure
from lexibot.runlog.reader import RunLog
from lexibot.settings.games import Lexicon
from lexibot.util.text import share

MISUNDERSTOOD = "#d9541e"


class LexiconPage(GamePage):
    """Adds the team's network, dialects and misunderstandings to a run's page."""

    template = "lexicon.html"
    success_label = "exchanges understood"
    experiment: LexiconExperiment

    def __init__(self, log: RunLog, timeline: Timeline) -> None:
        super().__init__(log, timeline)
        self.arrivals = list(arrivals(self.experiment.settings, log))

    def exchange_succeeded(self) -> str:
        return f"guess = {self.experiment.target_column}"

    def chance_level(self) -> float | None:
        meanings = self.experiment.meanings
        return 1 / meanings if meanings > 1 else None

    def first_efficiency(self) -> float:
        return 1 - float(np.nanmean(misunderstandings(self.log, self.snapshots[0])))

    def figures(self, curves: Curves | None) -> Iterator[tuple[str, Figure]]:
        choices = [snapshot.choices for snapshot in self.snapshots]
        if settled := choices.index(self.last.choices):
            earlier = self.snapshots[settled // 2]
            yield "disagreement-earlier", disagreement(self.log, earlier, self.robots)
        yield "disagreement", disagreement(self.log, self.last, self.robots)

    def stage_figures(self) -> dict[str, Figure]:
        return {"network": network_figure(self.network)}

    def context(self) -> dict[str, Any]:
        return {"network": self.network, "shapes": SHAPES}

    @cached_property
    def network(self) -> dict[str, Any]:
        return network(self.experiment, self.robots, self.snapshots, self.arrivals)


def arrivals(settings: Lexicon, log: RunLog) -> Iterator[int]:
    """Yield how many rounds had been played when each newcomer came, which no log holds."""
    every, awaited, streak = settings.replace_every, settings.newcomers, 0
    for played in log.rounds() if every or awaited else ():
        if every and played.round and played.round % every == 0:
            yield played.round
        if awaited and streak == settings.patience:
            awaited, streak = awaited - 1, 0
            yield played.round
        streak = streak + bool(played.exchanges) if played.efficiency == 1 else 0


def misunderstandings(log: RunLog, snapshot: Snapshot) -> NDArray[np.float64]:
    """Compute, for each speaker and listener, the share of meanings that would fail.

    It is NaN where the two cannot talk.
    """
    experiment = log.experiment
    meanings, signals = experiment.shapes[0]
    readings = [column_choices(cells, signals) for cells in log.cells_after(snapshot.rounds)]
    # With numpy's arrays, the core's count for one pair gives all of a speaker's at once.
    examiner: Any = examiner_of(snapshot.choices, readings)
    examiner.readings = np.asarray(examiner.readings)
    places = np.arange(experiment.robots)
    understood = np.array([examiner.between(speaker, places) for speaker in range(len(places))])
    talk = ~np.eye(len(places), dtype=bool)
    if experiment.links is not None:
        firsts, seconds = np.array(experiment.links).T
        talk[:] = False
        talk[firsts, seconds] = talk[seconds, firsts] = True
    return np.where(talk, 1 - understood / meanings, np.nan)


def disagreement(log: RunLog, snapshot: Snapshot, robots: Sequence[str]) -> Figure:
    """Draw the misunderstandings between each speaker and each listener at one moment."""
    shares = misunderstandings(log, snapshot)
    when = f"after round {snapshot.rounds:,}" if snapshot.rounds else "at the start"
    figure = Figure(figsize=(PANEL[0], 3.6))
    axes = figure.subplots()
    image = axes.imshow(shares, deepening(MISUNDERSTOOD), vmin=0, vmax=1, aspect="auto")
    axes.set(title=when.capitalize(), xlabel="listener", ylabel="speaker")
    for axis in (axes.xaxis, axes.yaxis):
        name_ticks(axis, robots, 12, 14)
    axes.tick_params("x", labelrotation=90)
    bare(axes)
    figure.colorbar(image, label="meanings misunderstood", format=PercentFormatter(1))
    mean = share(float(np.nanmean(shares)))
    figure.set_label(f"Misunderstandings by speaker and listener {when}: {mean} on average.")
    return figure
