from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options


@options.game_options
@options.where_options
@click.command(cls=options.SectionedCommand)
@click.argument("file")
@click.option(
    "--runs",
    type=int,
    metavar="N",
    help="How many runs to play in each cell (default: the file's, or else 1,000 in the simulator"
    " and 1 on robots).",
)
@click.option(
    "--store",
    type=Path,
    metavar="FOLDER",
    help="The folder for the results (default: teams.sweep for teams.toml).",
)
@click.option("--out", type=Path, help="Also write the runs to this .csv or .parquet file.")
@options.jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@options.json_option
def command(file: str, as_json: bool, **given: Any) -> None:
    """Play every combination of the settings in an experiment file.

    FILE is a TOML file, in which a list gives the values to try. Each combination is called a cell.
    Sweeping again plays only what is missing. Runs are simulated, unless --on or --port chooses
    robots.

    \b
    Examples:
      lexibot sweep examples/teams.toml
      lexibot sweep examples/classroom.toml --runs 10 --on boards
    """
    from lexibot.cli.progress import progress_bar
    from lexibot.cli.summary import show_sweep

    if (
        "," in (sizes := given["meanings"] or "")
        and sizes.replace(",", "").replace(" ", "").isdigit()
    ):
        sizes = ", ".join(size.strip() for size in sizes.split(","))
        raise lexibot.BadInput(
            f"--meanings would take {sizes} for names; to sweep sizes, put meanings = [{sizes}]"
            " in the file"
        )
    with progress_bar() as progress:
        sweep = lexibot.sweep(file, progress=progress, **options.given(given))
    show_sweep(sweep, as_json)
