"""What a reproduction found, in the one form that the terminal, the page and JSON all show."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from lexibot.measures.statistics import Estimate
from lexibot.papers.claims import Claim
from lexibot.reports.figure_kit import embedded, save_figures, styled
from lexibot.reports.page import write_page
from lexibot.util.outputs import HTML, Output


class TextTable(NamedTuple):
    """A table whose cells each hold a few lines of text."""

    title: str
    legend: str
    columns: Sequence[str]
    lines: Sequence[str]  # what each line of a cell is
    rows: Mapping[str, Sequence[Sequence[str]]]


class Plate(NamedTuple):
    """A figure with its title and caption. It is drawn only when it is needed."""

    name: str  # of its files
    title: str
    caption: str
    draw: Callable[[], Figure]


def printed(estimate: Estimate | None) -> tuple[str, str]:
    """Format an estimate as two lines of a cell: the value, and its interval."""
    if estimate is None:
        return "-", "-"
    value, low, high = estimate
    return f"{value:.1f}", f"{round(low, 1):g}-{round(high, 1):g}"


@dataclass(frozen=True)
class Reproduction:
    """One paper's results. `summary()` has every number, and `claims` the verdicts."""

    game: str
    paper: str
    seeds: range
    claims: list[Claim] = field(repr=False)
    reading: str = field(repr=False)  # what the paper leaves open, and we chose
    headlines: dict[str, str] = field(repr=False)
    grids: list[TextTable] = field(repr=False)
    charts: list[Plate] = field(repr=False)
    numbers: dict[str, Any] = field(repr=False)

    @property
    def command(self) -> str:
        """The command that computes these results again."""
        return f"lexibot reproduce {self.game} --runs {len(self.seeds)} --seed {self.seeds.start}"

    @property
    def facts(self) -> dict[str, str]:
        """The headline figures as text, by their labels."""
        holding = sum(claim.verdict == "holds" for claim in self.claims)
        return {
            "Runs per cell": f"{len(self.seeds):,}",
            **self.headlines,
            "Claims that hold": f"{holding} of {len(self.claims)}",
        }

    def summary(self) -> dict[str, Any]:
        """Return every number and claim, as `--json` prints them."""
        return {
            "game": self.game,
            "runs": len(self.seeds),
            "seed": self.seeds.start,
            **self.numbers,
            "claims": [claim.summary() for claim in self.claims],
        }

    def write_page(self, out: str | Path) -> None:
        """Write the results as one HTML file that needs no other."""
        with styled():
            charts = [(chart, embedded(chart.draw())) for chart in self.charts]
        write_page("reproduction.html", Output(out, HTML), found=self, charts=charts)

    def save_figures(self, folder: str | Path) -> None:
        """Save each figure in the folder as PNG, SVG and PDF."""
        with styled():
            figures = {f"{self.game}-{chart.name}": chart.draw() for chart in self.charts}
            save_figures(figures, folder)
