from pathlib import Path

import click

import lexibot
from lexibot.cli import options


@click.command()
@click.argument("log", type=Path)
@options.json_option
def command(log: Path, as_json: bool) -> None:
    """Replay a run log through the core, and compare."""
    verified = lexibot.verify(log)
    if as_json:
        options.print_json({"verified": True, **vars(verified)})
    else:
        end = f"digest {verified.digest}" if verified.digest else "the run has not ended"
        click.echo(
            f"{log} matches its replay: {verified.exchanges:,} exchanges"
            f" in {verified.rounds:,} rounds; {end}"
        )
