from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options
from lexibot.cli.pace_options import pace_option, step_option


@options.where_options
@click.command(cls=options.SectionedCommand)
@click.argument("log", type=Path)
@click.option("--world", metavar="FILE.py", help="The world, if it has moved or is new here.")
@pace_option
@step_option
@options.json_option
def command(
    log: Path, world: str | None, pace: float | None, step: bool, as_json: bool, **given: Any
) -> None:
    """Continue an interrupted run, or a study's folder."""
    from lexibot.cli.display import Display, show_result

    resume = lexibot.resume_study if log.is_dir() else lexibot.resume
    display = Display(pace, step, study=log.is_dir())
    show_result(resume(log, watcher=display, world=world, **options.given_where(given)), as_json)
