"""What `run` and `resume` show: progress on stderr, then the result."""

import time

import click

import lexibot
from lexibot.cli.options import print_json
from lexibot.coordinator.running import Run
from lexibot.coordinator.watcher import Scene, Watcher
from lexibot.language import commands, dictionary, game_holding, meaning_names
from lexibot.runlog.reader import RunLog
from lexibot.runlog.rows import Fault, Round
from lexicore.lexicon import Lexicon


class Display(Watcher):
    def started(self, scene: Scene) -> None:
        self.shown = 0.0
        click.echo(f"Logging to {scene.log}", err=True)

    def faulted(self, fault: Fault) -> None:
        if fault.kind != "retry":
            click.echo(f"{fault.robot} {fault.kind}: {fault.detail}", err=True)

    def round_ended(self, played: Round) -> None:
        if time.monotonic() - self.shown > 1:
            self.shown = time.monotonic()
            click.echo(f"round {played.round}: efficiency {played.efficiency:.0%}", err=True)


def show_result(result: "Run | lexibot.Study", as_json: bool) -> None:
    if as_json or not isinstance(result, Run):
        print_json(result.summary())
        return
    with RunLog(result.log) as log:
        game = game_holding(log.experiment, log.final_cells())
        names = meaning_names(log.experiment)
    entries = dictionary(game) if isinstance(game, Lexicon) else commands(game)
    for name, entry in zip(names, entries, strict=True):
        click.echo(f"{name}: {entry}")
    click.echo(result.summary())
