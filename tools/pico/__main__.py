"""python -m tools.pico IMAGE: start emulated Picos, and print their ports."""

from pathlib import Path

import click

from tools.pico import Room


@click.command(context_settings={"show_default": True})
@click.argument("image", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--boards", type=click.IntRange(1, 32), default=1, help="How many share the room.")
@click.option("--noise", type=click.FloatRange(0), default=0.0, help="In swings of one buzzer.")
@click.option("--seed", default=0, help="Of the noise.")
@click.option("--microphones/--no-microphones", default=True, help="Whether they are connected.")
def main(image: Path, boards: int, noise: float, seed: int, microphones: bool) -> None:
    """Run emulated Picos with this MicroPython image until Ctrl-C.

    Each has a buzzer on GP15 and a microphone on ADC0, and hears all the others.
    """
    with Room([image] * boards, seed, noise=noise, microphones=microphones) as room:
        click.echo("\n".join(room.ports))
        click.echo(f"To cut the power: kill -USR2 {room.process.pid}", err=True)
        room.process.wait()


main()
