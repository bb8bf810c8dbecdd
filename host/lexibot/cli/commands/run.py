from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options


@options.game_options
@options.where_options
@click.command(cls=options.SectionedCommand)
@click.argument("game")
@click.option("--log", type=Path, help="The new log (default: a file under runs/).")
@click.option(
    "--runs", type=int, metavar="N", help="Play this many runs, as a study; --log is then a folder."
)
@options.pace_option
@options.step_option
@options.json_option
def command(
    game: str,
    log: Path | None,
    runs: int | None,
    pace: float | None,
    step: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Play a game on robots, and record it in a log.

    GAME is lexicon (a team agrees on a vocabulary), oneway (a sighted robot guides a blind one), or
    an experiment file, FILE.toml. The robots are virtual unless you choose others with --on.

    \b
    Examples:
      lexibot run lexicon --meanings cat,dog,ball --log pets.sqlite
      lexibot run lexicon --on boards --pace 0.5
      lexibot run oneway --world examples/maze.txt --trials 200
    """
    from lexibot.cli.display import display
    from lexibot.cli.summary import show_run, show_study

    with display(pace, step) as watcher:
        arguments = {"log": log, "watcher": watcher, **options.given(given)}
        played = (
            lexibot.run(game, **arguments)
            if runs is None
            else lexibot.study(game, runs, **arguments)
        )
    if isinstance(played, lexibot.Run):
        show_run(played, as_json)
    else:
        show_study(played, as_json)
