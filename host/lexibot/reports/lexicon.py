"""The page of a `lexicon` run: who disagrees with whom."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from lexibot.games.lexicon import LexiconExperiment, dissent
from lexibot.measures.language import column_choices, dictionary, examiner_of
from lexibot.reports.curves import Curves, Timeline
from lexibot.reports.figure_kit import ALARM, LINE, bare
from lexibot.reports.game_page import GamePage
from lexibot.reports.language_figures import label_axis
from lexibot.reports.snapshots import Snapshot
from lexibot.runlog.reader import RunLog


class LexiconPage(GamePage):
    """Adds the team's dictionary, dialects and misunderstandings to a run's page."""

    template = "lexicon.html"
    success_label = "exchanges understood"

    def exchange_succeeded(self) -> str:
        assert isinstance(self.experiment, LexiconExperiment)
        return f"guess = {self.experiment.target_column}"

    def chance_level(self) -> float | None:
        meanings = self.experiment.shapes[0][0]
        return 1 / meanings if meanings > 1 else None

    def figures(self, timeline: Timeline, curves: Curves | None) -> Iterator[tuple[str, Figure]]:
        yield "disagreement", disagreement(self.log, self.snapshots, self.robots)

    def context(self) -> dict[str, Any]:
        dialects = defaultdict(list)
        for robot, signals in zip(self.robots, self.last.choices, strict=True):
            dialects[tuple(signals)].append(robot)
        words = zip(self.experiment.meaning_names(), dictionary(self.last.choices), strict=True)
        return {
            "words": [(name, word, dissent(word, self.robots)) for name, word in words],
            "dialects": sorted(dialects.values(), key=len, reverse=True),
        }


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


def disagreement(log: RunLog, snapshots: Sequence[Snapshot], robots: Sequence[str]) -> Figure:
    """Draw the misunderstandings at the start, shortly before the signals settled, and last."""
    settled = next(at for at, s in enumerate(snapshots) if s.choices == snapshots[-1].choices)
    moments = sorted({0, round(0.6 * settled), len(snapshots) - 1})
    figure = Figure(figsize=(1.6 + 3 * len(moments), 3.4))
    panels = figure.subplots(1, len(moments), sharey=True, squeeze=False)[0]
    shades = LinearSegmentedColormap.from_list("", ["#fdf8f3", "#f2c29b", ALARM]).with_extremes(
        bad=LINE
    )
    for axes, moment in zip(panels, moments, strict=True):
        snapshot = snapshots[moment]
        image = axes.imshow(misunderstandings(log, snapshot), shades, vmin=0, vmax=1)
        title = f"After round {snapshot.rounds:,}" if snapshot.rounds else "At the start"
        axes.set(title=title, xlabel="listener")
        label_axis(axes.xaxis, robots, most=12)
        axes.tick_params("x", labelrotation=90)
        bare(axes)
    label_axis(panels[0].yaxis, robots, most=12)
    panels[0].set_ylabel("speaker")
    figure.colorbar(image, label="meanings misunderstood", format=PercentFormatter(1))
    return figure
