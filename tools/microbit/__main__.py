"""python -m tools.microbit [HEX]: start an emulated micro:bit, and print its port."""

import signal
from typing import TextIO

import click

from tools.microbit import EmulatedMicrobit


@click.command()
@click.argument("image", type=click.File(), required=False)
def main(image: TextIO | None) -> None:
    """Run a micro:bit v2 until Ctrl-C, with blank MicroPython or the image of `flash --hex`."""
    with EmulatedMicrobit(image.read() if image else None) as board:
        click.echo(board.port)
        signal.pause()


main()
