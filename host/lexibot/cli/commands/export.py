from pathlib import Path

import click

import lexibot


@click.command()
@click.argument("log", type=Path)
@click.option(
    "--what",
    metavar="PART",
    help="Which part to write: exchanges (the default), rounds, tables, faults, contacts or"
    " positions. A study also has runs. A swarm has words (its default), readings, moments and"
    " events. The parts links and rule give the network's file and your rule's source; in a mixed"
    " team, use rule:NAME.py.",
)
@click.option("--out", type=Path, help="The file to write (default: print it).")
def command(log: Path, what: str | None, out: Path | None) -> None:
    """Write part of a log as a CSV file.

    LOG may also be a study's folder or a swarm's record.

    \b
    Examples:
      lexibot export pets.sqlite --out exchanges.csv
      lexibot export pets.sqlite --what rounds
    """
    lexibot.export(log, out, what)
