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
@click.option("--runs", type=int, help="A study of so many runs; --log then names a folder.")
@options.json_option
def command(game: str, log: Path | None, runs: int | None, as_json: bool, **given: Any) -> None:
    """Play a run on robots, and log it. GAME is lexicon or oneway."""
    from lexibot.cli.display import Display, show_result

    where = options.given_where(given)
    game, settings = options.given_settings(game, given)
    if runs is None:
        show_result(lexibot.run(game, log=log, watcher=Display(), **where, **settings), as_json)
    else:
        study = lexibot.study(game, runs, log=log, watcher=Display(), **where, **settings)
        show_result(study, as_json)
