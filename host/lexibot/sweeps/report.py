"""A sweep as a page."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from matplotlib import rc_context
from matplotlib.figure import Figure

from lexibot.reports.figure_kit import inline, save_figures, styled
from lexibot.reports.page import page_output, write_page
from lexibot.settings.declarations import spelled
from lexibot.sweeps import figures as panels
from lexibot.sweeps.charts import Chart, charts, families, label, position
from lexibot.sweeps.figures import MOST_CURVES, MOST_ROWS, STATISTICS, Statistic
from lexibot.sweeps.ranking import best_cell
from lexibot.sweeps.results import Sweep
from lexibot.sweeps.store import CURVE_CELLS, reading
from lexibot.sweeps.wording import ABOUT_RATIOS, cell_table, means_table, shown
from lexibot.util import shell

MOST_FIGURES = 8  # charts of each kind
MOST_CELLS = 2000


class _Panel(NamedTuple):
    figure: Figure
    alt: str


def report_sweep(
    sweep: Sweep, out: str | Path | None = None, figures: str | Path | None = None
) -> Path:
    """Draw a sweep as a page, by default in its folder."""
    page = page_output(out, sweep.folder / "report.html", figures)
    plan, cells = sweep.plan, sweep.cells
    maps = [chart for chart in charts(cells, plan.axes, MOST_ROWS) if len(chart.lines) > 1]
    lines = list(charts(cells, plan.axes, MOST_CURVES))
    best = best_cell(cells)
    listed = [cell for cell in cells if cell["cell"] < MOST_CELLS or cell["cell"] == best]
    with styled(), rc_context({"figure.constrained_layout.use": False}):  # panels set their margins
        drawn = {
            "heat-map": [
                _of_chart(panels.heat_map(chart, statistic, cells), chart, statistic)
                for chart in maps[:MOST_FIGURES]
                for statistic in STATISTICS
            ],
            "curves": [
                _of_chart(panels.curves(chart, statistic), chart, statistic)
                for chart in lines[:MOST_FIGURES]
                for statistic in STATISTICS
            ],
            "learning": list(islice(_learning(sweep), 4 * MOST_FIGURES)),
        }
        write_page(
            "sweep.html",
            page,
            sweep=sweep,
            axes=list(map(spelled, plan.axes)),
            panels=drawn,
            inline=inline,
            left_out={"heat-map": maps[MOST_FIGURES:], "curves": lines[MOST_FIGURES:]},
            curve_runs=[curve.runs for curve in sweep.curves if curve],
            best=best,
            best_label=label(position(cells[best or 0], plan.axes)),
            results=cell_table(sweep, listed, ["efficiency"]),
            means=means_table(sweep, listed),
            about_ratios=ABOUT_RATIOS if "ratio" in cells[0] else "",
            constants=_constants(sweep),
            replay="" if best is None else _replay(sweep, best),
        )
        if figures:
            for kind, some in drawn.items():
                save_figures({f"{kind}-{n}": p.figure for n, p in enumerate(some, 1)}, figures)
    return page.path


def _of_chart(figure: Figure, chart: Chart, statistic: Statistic) -> _Panel:
    values = [cell[statistic.key] for line in chart.lines.values() for cell in line if cell]
    ends = [statistic.worded(end(known)) for end in (min, max) if (known := set(values) - {None})]
    alt = f"{statistic.title}, by {spelled(chart.across)}: {' to '.join(ends) or 'none'}."
    return _Panel(figure, f"{alt} The table of cells has each value.")


def _learning(sweep: Sweep) -> Iterator[_Panel]:
    """Draw each cell's efficiency; and with one meaning, as in the naming game, its words."""
    curves = {number: curve for number, curve in enumerate(sweep.curves[:CURVE_CELLS]) if curve}
    cells = [sweep.cells[number] for number in curves]
    for fixed, family in families(cells, sweep.plan.axes, MOST_CURVES):
        lines = {place: curves[cell["cell"]] for place, cell in family.items()}
        naming = any(cell.get("meanings") == 1 for cell in family.values())
        for name in ("efficiency", "words")[: 1 + naming]:
            ends = (
                f"{label(place)} ends at {curve.measure(name).worded(curve[name].mean[-1])}"
                for place, curve in lines.items()
            )
            alt = f"Mean {name} over time: {'; '.join(ends)}."
            yield _Panel(panels.learning(fixed, lines, name), alt)


def _replay(sweep: Sweep, number: int) -> str:
    """The command that plays a finished run of this cell again; "" if the real world took part."""
    cell = sweep.plan.cells[number]
    if any(cell.experiment.needed_hooks(0)):
        return ""
    with reading(sweep.folder) as store:
        seed = next(store.batches(sweep.plan, cell.key, sweep.plan.seeds))["seed"][0]
    row = "--cell", str(number), "--seed", str(seed)
    return shell.command("lexibot", "replay", sweep.folder.absolute(), *row)


def _constants(sweep: Sweep) -> dict[str, str]:
    """The settings that have one value wherever they apply."""
    values = {name: set(column) - {None} for name, column in sweep.settings.items()}
    return {spelled(name): shown(*one) for name, one in values.items() if len(one) == 1}
