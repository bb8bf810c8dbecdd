from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options


@options.game_options
@options.where_options
@click.command(cls=options.SectionedCommand)
@click.argument("game")
@click.option("--log", type=Path, help="Where to log; by default a new file under runs/.")
@click.option("--runs", type=int, help="Play a study of this many runs; --log then names a folder.")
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
    """Play a run on robots, and log it. GAME is lexicon, oneway or FILE.toml."""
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
