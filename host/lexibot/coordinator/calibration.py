"""Measures how a room mishears, so that the simulator can mishear alike."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from time import time
from typing import Any, Unpack

from lexibot.benches import Bench
from lexibot.coordinator.run import seated
from lexibot.coordinator.team import SeatedTeam
from lexibot.coordinator.watcher import Watcher
from lexibot.runlog.rows import Fault, FaultKind
from lexibot.settings.declarations import checked_count
from lexibot.settings.games import Lexicon
from lexibot.settings.keywords import WhereKeywords
from lexibot.util.files import noting_inputs
from lexibot.util.outputs import CSV, Output
from lexibot.worlds.confusion_file import write_confusions
from lexicore.fixed import NONE

MAX_REPEATS = 10_000


@dataclass(frozen=True)
class Calibration:
    """How often each signal was heard as each. A signal that was missed is heard as -1."""

    signals: int
    robots: list[str]
    counts: Counter[tuple[int, int]]

    def summary(self) -> dict[str, Any]:
        sent = self.counts.total()
        right = sum(self.counts[signal, signal] for signal in range(self.signals))
        missed = sum(self.counts[signal, NONE] for signal in range(self.signals))
        tallies = {"sent": sent, "right": right, "misheard": sent - right - missed}
        return {"signals": self.signals, "robots": self.robots, **tallies, "missed": missed}


@noting_inputs()
def calibrate(
    signals: int,
    out: str | Path | None = None,
    *,
    repeats: int = 20,
    robots: int | None = None,
    bench: Bench | None = None,
    watcher: Watcher | None = None,
    progress: Callable[[int, int], None] | None = None,
    **where: Unpack[WhereKeywords],
) -> Calibration:
    """Have each robot emit every signal `repeats` times, to each of the others in turn.

    `out` names the CSV file to write, which `noise` takes. The robots' saved tables stay.
    `progress` is called with the signals sent so far, and those in all.
    """
    repeats = checked_count("repeats", repeats, MAX_REPEATS)
    output = Output(out, CSV) if out else None
    settings = Lexicon(signals=signals, meanings=2, robots=robots, medium="physical")
    watcher = watcher or Watcher()

    def on_fault(robot: str, kind: FaultKind, detail: str) -> None:
        watcher.faulted(Fault(time(), 0, robot, kind, detail))

    with seated(settings, where, bench) as (experiment, place, bench):
        game = experiment.build()
        game.start(0)
        team = SeatedTeam(experiment, game, bench, place.wait, on_fault)
        with closing(team):
            team.introduce()
            team.enrol()
            counts = _measure(team, repeats, progress or (lambda done, total: None))
            team.release()
    if output:
        with output.text() as file:
            write_confusions(file, counts)
    return Calibration(experiment.signals, [seat.name for seat in team.seats], counts)


def _measure(
    team: SeatedTeam, repeats: int, progress: Callable[[int, int], None]
) -> Counter[tuple[int, int]]:
    channel, robots = team.experiment.channel(), len(team.seats)
    counts: Counter[tuple[int, int]] = Counter()
    # Repeats are outermost, so that a passing noise spoils no one signal.
    for repeat, speaker, signal in product(range(repeats), range(robots), range(channel.signals)):
        listener = (speaker + 1 + repeat % (robots - 1)) % robots
        counts[signal, team.medium(channel, speaker, listener).carry(signal)] += 1
        progress(counts.total(), repeats * robots * channel.signals)
    return counts
