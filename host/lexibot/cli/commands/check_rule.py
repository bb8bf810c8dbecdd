from pathlib import Path

import click

import lexibot
from lexibot.cli import options
from lexibot.util import shell


@click.command()
@click.argument("file", type=Path)
@options.json_option
def command(file: Path, as_json: bool) -> None:
    """Check that your own rule can run on boards and be simulated.

    This runs the file's code, and lets verify, resume and replay run it from a log. Read a file
    from someone else first.

    \b
    Example:
      lexibot check-rule examples/my_rule.py
    """
    checked = lexibot.check_rule(file)
    if as_json:
        options.print_json({"passed": True, **vars(checked)})
    else:
        example = shell.command("lexibot", "simulate", checked.game, "--rule", file)
        click.echo(f"{file} passes; try `{example}`")
