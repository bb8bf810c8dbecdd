from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options


@options.where_options
@click.command(cls=options.SectionedCommand)
@click.argument("log", type=Path)
@click.option("--world", metavar="FILE.py", help="The world, if it has moved or is new here.")
@options.pace_option
@options.step_option
@options.json_option
def command(
    log: Path, world: str | None, pace: float | None, step: bool, as_json: bool, **given: Any
) -> None:
    """Continue an interrupted run, or a study's folder."""
    from lexibot.cli.display import Display
    from lexibot.cli.summary import show_run, show_study

    arguments = {"watcher": Display(pace, step), "world": world, **options.given(given)}
    if log.is_dir():
        show_study(lexibot.resume_study(log, **arguments), as_json)
    else:
        show_run(lexibot.resume(log, **arguments), as_json)
