"""A sweep as a page."""

from itertools import islice
from pathlib import Path

from lexibot.reports.figure_kit import embedded, save_figures, styled
from lexibot.reports.page import write_page
from lexibot.settings.declarations import spelled
from lexibot.sweeps.charts import charts
from lexibot.sweeps.figures import MOST_CURVES, MOST_ROWS, curves, heat_maps
from lexibot.sweeps.results import Sweep
from lexibot.sweeps.wording import cell_table, shown
from lexibot.util import shell
from lexibot.util.outputs import (
    HTML,
    Output,
)

MOST_FIGURES = 8  # of each kind
MOST_CELLS = 2000


def report_sweep(
    sweep: Sweep, out: str | Path | None = None, figures: str | Path | None = None
) -> Path:
    """Draw a sweep as a page, by default in its folder."""
    page = Output(out or sweep.folder / "report.html", HTML, default=not out)
    plan, cells = sweep.plan, sweep.cells
    maps = [c for c in charts(cells, plan.axes, MOST_ROWS) if len(c.lines) > 1]
    lines = list(charts(cells, plan.axes, MOST_CURVES))
    replay = ["replay", str(sweep.folder), "--cell", "0", "--seed", str(plan.seeds[0])]
    with styled():
        drawn = {
            "heat-map": [heat_maps(c, cells) for c in islice(maps, MOST_FIGURES)],
            "curves": [curves(chart) for chart in islice(lines, MOST_FIGURES)],
        }
        write_page(
            "sweep.html",
            page,
            plan=plan,
            axes=list(map(spelled, plan.axes)),
            finished=sum(cell["runs"] for cell in cells),
            exchanges=sum(cell["exchanges"] or 0 for cell in cells),
            images={kind: list(map(embedded, some)) for kind, some in drawn.items()},
            possible={"heat-map": len(maps), "curves": len(lines)},
            table=cell_table(sweep, MOST_CELLS, means=True),
            constants=_constants(sweep),
            replay=shell.command("lexibot", *replay),
        )
        if figures:
            for kind, some in drawn.items():
                save_figures({f"{kind}-{n}": figure for n, figure in enumerate(some, 1)}, figures)
    return page.path


def _constants(sweep: Sweep) -> dict[str, str]:
    """The settings that have one value wherever they apply."""
    values = {name: set(column) - {None} for name, column in sweep.settings.items()}
    return {spelled(name): shown(*one) for name, one in values.items() if len(one) == 1}
