"""The cells of the `lexicon` reproduction: series of settings, each played by both teams."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexibot.measures.statistics import Estimate
from lexibot.papers.claims import median, percentage
from lexibot.papers.findings import TextTable, printed
from lexibot.papers.runner import Runner

TEAMS = (5, 10)


class Series(NamedTuple):
    """A rule, and the one setting that varies."""

    title: str
    settings: Mapping[str, Any]
    varied: str
    values: Sequence[float]

    @property
    def labels(self) -> list[str]:
        return [f"{n}×{n}" if self.varied == "meanings" else f"{n:g}" for n in self.values]


@dataclass(frozen=True)
class PaperCell:
    """The results of one team at one value of a series."""

    settings: dict[str, Any]
    solved: NDArray[np.bool_]
    rounds: Estimate | None  # to consensus: the median of the solved runs
    solved_at: Estimate | None

    @property
    def success(self) -> Estimate:
        return percentage(self.solved)

    def summary(self) -> dict[str, Any]:
        estimates = {"success": self.success, "rounds": self.rounds, "solved_at": self.solved_at}
        return self.settings | {name: e._asdict() if e else None for name, e in estimates.items()}


@dataclass(frozen=True)
class PlayedSeries:
    """A series, and the results of all its cells."""

    series: Series
    cells: dict[int, list[PaperCell]]  # by team, then by the varied setting

    @property
    def solved(self) -> NDArray[np.bool_]:
        """Whether each run was solved, indexed by team, value and seed."""
        return np.array([[cell.solved for cell in row] for row in self.cells.values()])

    def table(self) -> TextTable:
        rows = {
            str(robots): [(*printed(cell.success), *printed(cell.rounds)) for cell in row]
            for robots, row in self.cells.items()
        }
        return TextTable(
            self.series.title,
            "Success in %, and median rounds to consensus. Rows: robots.",
            self.series.labels,
            ("solved", "95%", "rounds", "95%"),
            rows,
        )


def play(runner: Runner, series: Series) -> PlayedSeries:
    """Play each value of a series with both teams."""

    def cell(robots: int, value: float) -> PaperCell:
        settings = {**series.settings, "robots": robots, series.varied: value}
        runs = runner.cell("lexicon", **settings)
        solved = runs["solved"].copy()
        exchanges_per_round = runs["exchanges"] // runs["rounds"]
        rounds = runs["agreed_at"] // exchanges_per_round
        return PaperCell(
            settings, solved, median(rounds[solved]), median(runs["solved_at"][solved])
        )

    return PlayedSeries(series, {n: [cell(n, value) for value in series.values] for n in TEAMS})
