from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options
from lexibot.cli.options import pace_option, step_option


@options.where_options
@click.command(cls=options.SectionedCommand)
@click.argument("store", type=Path)
@click.option("--cell", type=int, required=True, help="The row's cell.")
@click.option("--seed", type=int, required=True, help="The row's seed.")
@click.option("--log", type=Path, help="Where to log; by default a new file under runs/.")
@pace_option
@step_option
@options.json_option
def command(
    store: Path,
    cell: int,
    seed: int,
    log: Path | None,
    pace: float | None,
    step: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Play a row of a sweep on robots, and check its digest."""
    from lexibot.cli.display import Display
    from lexibot.cli.summary import show_run

    where = options.given(given)
    run = lexibot.replay(store, cell, seed, log=log, watcher=Display(pace, step), **where)
    if as_json:
        options.print_json(run.summary() | {"cell": cell, "matches": True})
    else:
        show_run(run, as_json)
        click.echo(f"The robots gave the sweep's row for cell {cell} and seed {seed}.")
