from dataclasses import asdict
from pathlib import Path

import click

import lexibot
from lexibot.cli import options
from lexibot.util.text import counted


@click.command()
@click.argument("log", type=Path)
@options.json_option
def command(log: Path, as_json: bool) -> None:
    """Recompute a logged run, and check that the log agrees.

    LOG may also be a study's folder. No robots are needed.

    \b
    Example:
      lexibot verify pets.sqlite
    """
    verified = lexibot.verify(log)
    end = f"digest {verified.digest}" if verified.digest else "the run has not ended"
    if isinstance(verified, lexibot.VerifiedStudy):
        end = f"{verified.finished:,} of {counted(verified.planned, 'run')} finished"
    if as_json:
        options.print_json({"verified": True, **asdict(verified)})
    else:
        click.echo(
            f"{log} matches its replay: {verified.exchanges:,} exchanges"
            f" in {verified.rounds:,} rounds; {end}"
        )
