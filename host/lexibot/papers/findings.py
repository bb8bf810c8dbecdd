"""What a reproduction found, in the one form that the terminal, the page and JSON all show."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lexibot.measures.statistics import Estimate
from lexibot.papers.claims import Claim
from lexibot.reports.figure_kit import PANEL, inline, save_figures, styled
from lexibot.reports.page import write_page
from lexibot.util.outputs import HTML, Output


class TextTable(NamedTuple):
    """A table whose cells each hold a few lines of text."""

    title: str
    legend: str
    columns: Sequence[str]
    lines: Sequence[str]  # what each line of a cell is
    rows: Mapping[str, Sequence[Sequence[str]]]


Panel = Callable[[Axes], None]  # draws one part of a figure


class Plate(NamedTuple):
    """A figure with its title and caption. It is drawn only when it is needed."""

    name: str  # of its files
    title: str
    caption: str
    panels: Sequence[Panel]  # two to a row

    def draw(self) -> Figure:
        """Draw it whole, as for a paper."""
        rows = len(self.panels) // 2
        figure = Figure(figsize=(7.0, 0.6 + 2.2 * rows))
        for axes, panel in zip(figure.subplots(rows, 2).flat, self.panels, strict=True):
            panel(axes)
        return figure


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
    caveat: str = field(default="", repr=False)  # what to know before trusting the numbers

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
            charts = [(chart, list(map(_on_its_own, chart.panels))) for chart in self.charts]
        write_page("reproduction.html", Output(out, HTML), found=self, charts=charts)

    def save_figures(self, folder: str | Path) -> None:
        """Save each figure in the folder as PNG, SVG and PDF."""
        with styled():
            figures = {f"{self.game}-{chart.name}": chart.draw() for chart in self.charts}
            save_figures(figures, folder)


def _on_its_own(panel: Panel) -> tuple[Markup, str]:
    """Draw a panel for a page, which can then stack them, and say in words what it plots."""
    figure = Figure(figsize=PANEL)
    panel(axes := figure.add_subplot())
    return inline(figure), f"{axes.get_title('left')}: {axes.get_ylabel()} by {axes.get_xlabel()}"
