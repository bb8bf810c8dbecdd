from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options


@options.where_options
@click.command(cls=options.SectionedCommand)
@click.argument("log", type=Path)
@click.option(
    "--world",
    metavar="FILE.py",
    help="Your world's file, if it has moved or is new to this computer.",
)
@options.pace_option
@options.step_option
@options.json_option
def command(
    log: Path, world: str | None, pace: float | None, step: bool, as_json: bool, **given: Any
) -> None:
    """Continue a run or a study that was interrupted.

    LOG is the run's log or the study's folder. The same robots play, unless you choose others.

    \b
    Example:
      lexibot resume pets.sqlite
    """
    from lexibot.cli.display import display
    from lexibot.cli.summary import show_run, show_study

    with display(pace, step) as watcher:
        resume = lexibot.resume_study if log.is_dir() else lexibot.resume
        played = resume(log, watcher=watcher, world=world, **options.given(given))
    if isinstance(played, lexibot.Run):
        show_run(played, as_json)
    else:
        show_study(played, as_json)
