from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options


@options.where_options
@click.command(cls=options.SectionedCommand)
@click.option(
    "--signals", type=int, metavar="N", required=True, help="How many signals to measure."
)
@click.option("--out", type=Path, required=True, help="The CSV file to write, for --noise.")
@click.option(
    "--repeats", type=int, metavar="N", help="How often each robot sends each signal (default 20)."
)
@click.option(
    "--robots", type=int, metavar="N", help="How many robots play (default: all that are attached)."
)
@options.json_option
def command(signals: int, out: Path, as_json: bool, **given: Any) -> None:
    """Measure how often robots mishear each other in this room.

    Each robot plays every signal to each of the others, so each needs a program that can emit and
    detect signals. Their saved tables are left alone.

    \b
    Example:
      lexibot calibrate --on boards --signals 4 --out room.csv
    """
    from lexibot.cli.view import CalibrationView
    from lexibot.util.text import share

    view = CalibrationView()
    found = lexibot.calibrate(
        signals, out, watcher=view, progress=view.progress, **options.given(given)
    ).summary()
    if as_json:
        options.print_json(found | {"out": str(out)})
        return
    tallies = found["right"], found["misheard"], found["missed"]
    right, misheard, missed = (share(tally / found["sent"]) for tally in tallies)
    click.echo(
        f"Of {found['sent']:,} signals, {right} were heard rightly, {misheard} were misheard and"
        f" {missed} were missed.\nWrote {out}; give it to `simulate` or `run` as --noise."
    )
