from pathlib import Path

import click

import lexibot


@click.command()
@click.argument("log", type=Path)
@click.option(
    "--what",
    help="exchanges (the default), rounds, tables, faults, contacts, positions or a study's runs;"
    " or, not as CSV, links or rule."
    " Of a swarm: words (the default), readings, moments or events.",
)
@click.option("--out", type=Path, help="The file to write; by default, standard output.")
def command(log: Path, what: str | None, out: Path | None) -> None:
    """Write part of a run log, a study's folder or a swarm's record as CSV."""
    lexibot.export(log, out, what)
