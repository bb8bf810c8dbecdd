import click

import lexibot


@click.command(hidden=True)  # for `make run`
def command() -> None:
    """Print the path of desktop MicroPython, installing it if need be."""
    click.echo(lexibot.find_micropython())
