from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options


@options.where_options
@click.command(cls=options.SectionedCommand)
@click.option(
    "--until-agreed", is_flag=True, help="Listen until the robots agree, for up to --wait seconds."
)
@click.option("--seconds", type=float, metavar="X", help="Keep listening for this long.")
@click.option("--log", type=Path, help="Record the language in this new file, until Ctrl-C.")
@options.json_option
def command(log: Path | None, as_json: bool, **given: Any) -> None:
    """Show the language of the robots in radio range.

    Listening does not change what they have learned.

    \b
    Examples:
      lexibot listen --until-agreed
      lexibot listen --team swarm --log heard.sqlite
    """
    from lexibot.cli.hearing import show_hearing

    opening = f"Recording to {log}; Ctrl-C stops.\n" if log else ""
    show_hearing(lexibot.listen, opening, log, as_json, **options.given(given))


options.reword(
    command,
    robot="Listen only to the robot with this name; repeatable.",
    wait="How many seconds --until-agreed may take (default 60).",
    link="Listen by udp (Wi-Fi) or gateway; by default, as the team was flashed.",
    team="The radio team to listen to, as named by flash --team or by swarm.",
    on=None,
    port=None,
    program=None,
)
next(option for option in command.params if option.name == "link").metavar = "gateway|udp"
