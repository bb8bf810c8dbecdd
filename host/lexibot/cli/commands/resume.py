from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options


@options.where_options
@click.command(cls=options.SectionedCommand)
@click.argument("log", type=Path)
@options.json_option
def command(log: Path, as_json: bool, **given: Any) -> None:
    """Continue an interrupted run, or a study's folder."""
    from lexibot.cli.display import Display, show_result

    resume = lexibot.resume_study if log.is_dir() else lexibot.resume
    show_result(resume(log, watcher=Display(), **options.given_where(given)), as_json)
