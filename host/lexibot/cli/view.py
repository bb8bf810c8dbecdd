"""A run's progress as lines on stderr."""

import time

import click

from lexibot.coordinator.watcher import Scene, Watcher
from lexibot.games.rounds import Exchange, Round
from lexibot.measures.language import dictionary
from lexibot.measures.outcome import Outcome
from lexibot.runlog.rows import Fault, FaultKind
from lexibot.util.text import counted, percent, printable, some
from lexicore.fixed import NONE

PLAIN_SECONDS = 1.0
STEP_HINT = "Enter plays the next exchange; c and Enter plays on to the end."


class View(Watcher):
    """Prints the lines that stay on the screen. While `pauses` pauses, it shows every exchange."""

    scene: Scene
    reads_log = False

    def __init__(self, pauses: Watcher, *, step: bool) -> None:
        self._pauses = pauses if pauses.pauses else None
        self.step = step
        self.study: range | None = None  # its seeds
        self.first_run = True
        self._shown = time.monotonic()

    @property
    def slow(self) -> bool:
        return self._pauses is not None and self._pauses.pauses

    @property
    def place_in_study(self) -> str:
        """Words such as "Run 2 of 10"; empty for a run that is not part of a study."""
        if not self.study:
            return ""
        number = self.study.index(self.scene.experiment.settings.seed) + 1
        return f"Run {number:,} of {len(self.study):,}"

    def study_started(self, seeds: range) -> None:
        self.study = seeds

    def started(self, scene: Scene) -> None:
        self.scene = scene
        if self.first_run:
            verb = "Replaying" if scene.replayed else "Logging to"
            self.say(f"{verb} {scene.log.parent if self.study else scene.log}")
        self.first_run = False

    def faulted(self, fault: Fault) -> None:
        if fault.kind == FaultKind.PRINT:
            self.say(f"{fault.robot}: {fault.detail}")
        elif fault.kind not in (FaultKind.RETRY, FaultKind.FAILURE):  # a failure ends in an error
            self.say(f"{fault.robot} {fault.kind}: {fault.detail}".lstrip())

    def finished(self, outcome: Outcome) -> None:
        if self.study:
            verdict = self.scene.experiment.verdict(outcome)
            self.say(f"{self.place_in_study}, seed {outcome.seed}: {verdict}")

    def close(self) -> None:
        """Give the screen back."""

    def say(self, line: str) -> None:
        click.echo(printable(line), err=True)

    def _due(self, seconds: float) -> bool:
        """Tell whether it is time for another line, and if so restart the clock."""
        if due := time.monotonic() - self._shown >= seconds:
            self._shown = time.monotonic()
        return due


class PlainView(View):
    """Reports progress to a file or a pipe: at most one line per second, unless it is `slow`."""

    def started(self, scene: Scene) -> None:
        if self.step and self.first_run:
            self.say(STEP_HINT)
        super().started(scene)
        self._shown = time.monotonic() - (0 if self.study else PLAIN_SECONDS)
        self._exchanges = scene.exchanges
        self._names = scene.experiment.called(scene.robots)

    def exchanged(self, exchange: Exchange) -> None:
        self._exchanges += 1
        if self.slow:
            self.say(self.scene.experiment.narrate(exchange, self._names))
        elif self._due(5 * PLAIN_SECONDS):  # a large team's rounds are long
            self.say(f"{counted(self._exchanges, 'exchange')} so far")

    def round_ended(self, played: Round) -> None:
        if self.slow or self._due(PLAIN_SECONDS):
            self.say(
                f"{self.scene.experiment.round_noun} {played.round + 1:,}:"
                f" efficiency {percent(played.efficiency)}; {some(self._entries(), 8)}"
            )

    def _entries(self) -> list[str]:
        experiment = self.scene.experiment
        speakers = experiment.speakers
        words = dictionary(self.scene.choices()[:speakers])
        return [
            f"{name} = {word.worded}"
            + (f" ({word.speakers}/{speakers})" if speakers > 1 and word.commonest != NONE else "")
            for name, word in zip(experiment.meaning_names(), words, strict=True)
        ]


class CalibrationView(View):
    """Shows a calibration's faults and prints as they come, and its count every few seconds."""

    def __init__(self) -> None:
        super().__init__(Watcher(), step=False)

    def progress(self, done: int, total: int) -> None:
        if self._due(5 * PLAIN_SECONDS):
            self.say(f"{done:,} of {total:,} signals")
