from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options
from lexibot.cli.options import pace_option, step_option


@options.where_options
@click.command(cls=options.SectionedCommand)
@click.argument("path", metavar="LOG|STUDY|STORE", type=Path)
@click.option(
    "--cell", type=int, metavar="N", help="The cell of the sweep that the run belongs to."
)
@click.option("--seed", type=int, metavar="N", help="The seed of the run, in a sweep or a study.")
@click.option("--log", type=Path, help="The new log for a sweep's run (default: under runs/).")
@pace_option
@step_option
@options.json_option
def command(
    path: Path,
    cell: int | None,
    seed: int | None,
    log: Path | None,
    pace: float | None,
    step: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Show a logged run again, or play a run of a sweep on robots.

    A log needs no robots. For a study's folder, choose the run with --seed. For a sweep's store,
    choose it with --cell and --seed; the command then fails unless the robots give the stored
    result.

    \b
    Examples:
      lexibot replay pets.sqlite --pace 1
      lexibot replay examples/teams.sweep --cell 5 --seed 17
    """
    from lexibot.cli.display import display
    from lexibot.cli.summary import show_run

    with display(pace, step) as watcher:
        run = lexibot.replay(path, cell, seed, log=log, watcher=watcher, **options.given(given))
    if as_json:
        row = {} if cell is None else {"cell": cell, "matches": True}
        options.print_json(run.summary() | row if run else {"log": str(path), "digest": None})
    elif run:
        show_run(run, as_json)
        if cell is not None:
            click.echo(f"The robots gave the sweep's row for cell {cell} and seed {seed}.")
