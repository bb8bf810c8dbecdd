from pathlib import Path

import click

import lexibot
from lexibot.cli import options


@click.command()
@click.argument("log", type=Path)
@click.option("--out", type=Path, help="The HTML file to write (default: beside the log).")
@click.option(
    "--figures", type=Path, metavar="FOLDER", help="Also save each figure as PNG, SVG and PDF."
)
@options.json_option
def command(log: Path, out: Path | None, figures: Path | None, as_json: bool) -> None:
    """Draw a log as a web page that works offline.

    LOG may also be a study's folder, a sweep's store or a swarm's record.

    \b
    Examples:
      lexibot report pets.sqlite
      lexibot report pets.sqlite --figures figures
    """
    page = lexibot.report(log, out, figures=figures)
    if as_json:
        options.print_json({"report": str(page), "figures": figures and str(figures)})
    else:
        click.echo(f"Wrote {page}" + (f", and its figures in {figures}" if figures else ""))
