from pathlib import Path

import click

import lexibot


@click.command()
@click.argument("log", type=Path)
@click.option(
    "--what",
    default="exchanges",
    help="exchanges (the default), rounds, tables, faults, contacts, positions or a study's runs;"
    " or, not as CSV, links or rule.",
)
@click.option("--out", type=Path, help="The file to write; by default, standard output.")
def command(log: Path, what: str, out: Path | None) -> None:
    """Write part of a run log, or of a study's folder, as CSV."""
    lexibot.export(log, out, what)
