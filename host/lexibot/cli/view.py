"""A run's progress as lines on stderr."""

import time
from collections.abc import Sequence

import click

from lexibot.coordinator.watcher import Scene, Watcher
from lexibot.games.language import Choices, choices_in, dictionary, meaning_names
from lexibot.games.phrases import ROUND, chosen, narrated, verdict
from lexibot.games.rows import Exchange, Round, outcome_of
from lexibot.runlog.rows import Fault, FaultKind
from lexibot.sweeps.study import read_plan
from lexibot.util.text import counted, percent, printable, some

PLAIN_SECONDS = 1.0
STEP_HINT = "Enter plays the next exchange; c and Enter plays on to the end."


class View(Watcher):
    """The lines that stay on the screen. A `slow` view shows every exchange."""

    def __init__(self, *, slow: bool, step: bool, study: bool) -> None:
        self.slow = slow
        self.step = step
        self.study = study
        self.scene: Scene | None = None
        self.place_in_study = ""

    def started(self, scene: Scene) -> None:
        self.scene = scene
        self.robots = [printable(seat.name) for seat in scene.seats]
        self.meanings = meaning_names(scene.experiment)
        self.round_noun = ROUND[scene.experiment.settings.game]
        if not self.place_in_study:
            self.say(f"Logging to {scene.log.parent if self.study else scene.log}")
        if self.study:
            plan = read_plan(scene.log.parent)
            number = scene.game.seed - plan.experiment.settings.seed + 1
            self.place_in_study = f"Run {number:,} of {plan.runs:,}"

    def faulted(self, fault: Fault) -> None:
        if fault.kind != FaultKind.RETRY:
            self.say(f"{fault.robot} {fault.kind}: {fault.detail}".lstrip())

    def stopped(self) -> None:
        scene, self.scene = self.scene, None
        if self.study and scene and scene.game.over():
            result = verdict(scene.experiment.settings, outcome_of(scene.game, []))
            self.say(f"{self.place_in_study}, seed {scene.game.seed}: {result}")

    def say(self, line: str) -> None:
        click.echo(printable(line), err=True)


def twins_choices(scene: Scene) -> Choices:
    return choices_in(scene.experiment, [agent.table.cells for agent in scene.game.agents()])


class PlainView(View):
    """For a file or a pipe: a line a second at most, unless slow."""

    def started(self, scene: Scene) -> None:
        if self.step and not self.place_in_study:
            self.say(STEP_HINT)
        super().started(scene)
        self._shown = time.monotonic() - (0 if self.study else PLAIN_SECONDS)
        self._exchanges = scene.game.exchanges

    def exchanged(self, exchange: Exchange) -> None:
        self._exchanges += 1
        if self.slow:
            self.say(narrated(exchange, self.robots, self.meanings))
        elif self._due(5 * PLAIN_SECONDS):  # a large team's rounds are long
            self.say(f"{counted(self._exchanges, 'exchange')} so far")

    def round_ended(self, played: Round) -> None:
        if self.scene and (self.slow or self._due(PLAIN_SECONDS)):
            self.say(
                f"{self.round_noun} {played.round + 1:,}: efficiency {percent(played.efficiency)};"
                f" {some(self._entries(self.scene), 8)}"
            )

    def _due(self, seconds: float) -> bool:
        if due := time.monotonic() - self._shown >= seconds:
            self._shown = time.monotonic()
        return due

    def _entries(self, scene: Scene) -> Sequence[str]:
        choices = twins_choices(scene)
        if scene.experiment.settings.game == "oneway":
            entries = [chosen("signal", signal) for signal in choices[0]]
        else:
            entries = [
                f"{chosen('signal', word.commonest)} ({word.speakers}/{len(choices)})"
                for word in dictionary(choices)
            ]
        return [f"{name} = {entry}" for name, entry in zip(self.meanings, entries, strict=True)]
