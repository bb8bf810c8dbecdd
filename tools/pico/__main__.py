"""python -m tools.pico UF2: start an emulated Pico, and print its port."""

from pathlib import Path

import click

from tools.pico import EmulatedPico


@click.command()
@click.argument("uf2", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(uf2: Path) -> None:
    """Run an emulated Pico with this MicroPython image until Ctrl-C."""
    with EmulatedPico(uf2) as pico:
        click.echo(pico.port)
        click.echo(f"To cut its power: kill -USR2 {pico.process.pid}", err=True)
        pico.process.wait()


main()
