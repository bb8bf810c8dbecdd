from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options
from lexibot.settings.games import Lexicon
from lexibot.settings.hostless import HOSTLESS_SETTINGS


@click.command(cls=options.SectionedCommand)
@click.argument("game", default="lexicon", metavar="[FILE.toml]")
@click.option("--until-agreed", is_flag=True, help="Stop once the robots agree and have settled.")
@click.option("--seconds", type=float, metavar="X", help="Stop after this long.")
@click.option("--log", type=Path, help="Record the language in this new file.")
@click.option(
    "--pace", type=float, metavar="SECONDS", help="A robot's pause between acts (default 0.5)."
)
@options.json_option
def command(
    game: str,
    until_agreed: bool,
    seconds: float | None,
    log: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Start robots that agree on a lexicon with no host in charge.

    Each robot is a MicroPython process on this computer. They run until you press Ctrl-C. Timing
    decides who meets whom, so a run cannot be repeated.

    \b
    Example:
      lexibot swarm --robots 8 --meanings food,water,home --until-agreed
    """
    from lexibot.cli.hearing import show_hearing

    with lexibot.Swarm(game, **options.given(given)) as swarm:
        opening = (
            f"{len(swarm.robots)} robots run as MicroPython processes, with no host. Ctrl-C stops"
            " them.\nTiming decides who meets whom, so this run cannot be repeated.\n"
            f"To hear them from another terminal: lexibot listen --team {swarm.team}\n"
        )
        show_hearing(
            swarm.listen, opening, log, as_json, until_agreed=until_agreed, seconds=seconds
        )


_OWN = len(command.params)
for option in options.game_options(command).params[_OWN:]:
    assert isinstance(option, click.Option)
    if option.name not in Lexicon.__struct_fields__:
        command.params.remove(option)
    elif option.name not in HOSTLESS_SETTINGS:
        option.hidden = True  # and refused with its reason
options.reword(command, robots="How many robots to start (2 to 100; default 5).")
