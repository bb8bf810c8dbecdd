import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lexibot.cli import options
from lexibot.util.text import aligned

if TYPE_CHECKING:
    from lexibot.papers.findings import Reproduction, TextTable

WIDTH = 80


@click.command()
@click.argument("game")
@click.option(
    "--runs",
    type=int,
    metavar="N",
    help="How many runs to play for each setting (default 600 in lexicon, 1,000 in oneway).",
)
@click.option("--seed", type=int, metavar="N", default=0, help="The first run's seed (default 0).")
@options.jobs_option
@click.option("--out", type=Path, help="The HTML page to write (default: a new one under runs/).")
@click.option("--figures", type=Path, metavar="FOLDER", help="Save figures as PNG, SVG and PDF.")
@options.json_option
def command(
    game: str,
    runs: int | None,
    seed: int,
    jobs: int | None,
    out: Path | None,
    figures: Path | None,
    as_json: bool,
) -> None:
    """Compute the results of a game's paper, and test its claims.

    GAME is lexicon or oneway. It takes a minute or two, and writes a web page.

    \b
    Examples:
      lexibot reproduce lexicon
      lexibot reproduce oneway --runs 5 --out oneway.html
    """
    from lexibot.cli.progress import progress_bar
    from lexibot.papers.reproduce import plan, reproduce
    from lexibot.reports.figure_kit import check_figure_folder
    from lexibot.runlog.names import reserve_default
    from lexibot.util.outputs import HTML, Output

    checked = plan(game, runs, seed, jobs)
    check_figure_folder(figures)
    if out is None:
        reserved = reserve_default(checked.experiment, "-reproduction.html")
        click.get_current_context().call_on_close(reserved.close)
        out = reserved.path
    Output(out, HTML)
    with progress_bar(checked.total_runs) as progress:
        found = reproduce(game, runs, seed=seed, jobs=jobs, progress=progress)
    # Minutes of work are shown before anything that a full disk could stop.
    if as_json:
        options.print_json(found.summary() | {"page": str(out)})
    else:
        click.echo("\n".join(_in_words(found)))
    found.write_page(out)
    if figures:
        found.save_figures(figures)
    click.echo(f"Page: {out}", err=as_json)


def _in_words(found: "Reproduction") -> Iterator[str]:
    for paragraph in filter(None, (found.paper, found.reading, found.caveat)):
        yield from (textwrap.fill(paragraph, WIDTH), "")
    for grid in found.grids:
        yield from (grid.title, grid.legend, *_table_lines(grid), "")
    indent = " " * len("undecided ")
    for claim in found.claims:
        label = f"{claim.verdict:{len(indent)}}"
        yield textwrap.fill(claim.statement, WIDTH, initial_indent=label, subsequent_indent=indent)
        reason = f"{claim.test}: {claim.evidence}. {claim.remarks}"
        yield from (textwrap.indent(textwrap.fill(reason, WIDTH - len(indent)), indent), "")
    yield from (f"{label}: {value}" for label, value in found.facts.items())


def _table_lines(grid: "TextTable") -> list[str]:
    rows = [["", "", *grid.columns]]
    for label, cells in grid.rows.items():
        for index, line in enumerate(grid.lines):
            rows.append(["" if index else label, line, *(cell[index] for cell in cells)])
    return aligned(rows, str.rjust)
