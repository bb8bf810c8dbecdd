"""Shows a logged run to a watcher again. It needs no robots, and writes nothing."""

import warnings
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from os import PathLike

from lexibot.coordinator.run import Run
from lexibot.coordinator.watcher import Scene, Watcher
from lexibot.errors import BadInput, Notice
from lexibot.games.rounds import Round
from lexibot.runlog.reader import RunLog
from lexibot.runlog.replay import replayed_rounds


def play_back(path: str | PathLike[str], watcher: Watcher) -> Run | None:
    """Tell the watcher of a log's exchanges, rounds and faults. Return its run, if that ended."""
    with RunLog(path) as log:
        log.remark_if_unfinished()
        faults = defaultdict(list)
        for fault in log.faults():
            faults[fault.round].append(fault)
        scene, rounds = _staged(log, watcher)
        scene.replayed = True
        try:
            watcher.started(scene)
            for played in rounds:
                for fault in faults[played.round]:
                    watcher.faulted(fault)
                watcher.round_ended(played)
        finally:
            watcher.stopped()
        if log.outcome is None:
            return None
        watcher.finished(log.outcome)
        return Run(**vars(log.outcome), log=log.path)


def _staged(log: RunLog, watcher: Watcher) -> tuple[Scene, Iterator[Round]]:
    """Replay the log through its rule if that can be done: a log has tables only for each round."""
    try:
        game = log.experiment.build()
    except BadInput as error:
        remark = f"the robots' tables will change only once a {log.experiment.round_noun}, since"
        warnings.warn(f"{remark} {error}", Notice, stacklevel=1)
        logged = _LoggedScene(log)
        return logged, logged.play(watcher)
    game.start(log.experiment.settings.seed)
    scene = Scene(log.experiment, game, log.names, log.path)
    return scene, replayed_rounds(log, game, exchanged=watcher.exchanged)


class _LoggedScene(Scene):
    """A run as its log alone shows it."""

    rounds = exchanges = max_rounds = 0

    def __init__(self, log: RunLog) -> None:
        super().__init__(log.experiment, None, log.names, log.path)  # type: ignore[arg-type]
        self.max_rounds = log.rounds_played
        self._log = log
        self._efficiency: float | None = None

    def play(self, watcher: Watcher) -> Iterator[Round]:
        exchanges = self._log.exchanges()
        for played in self._log.rounds():
            for exchange in islice(exchanges, played.exchanges):
                self.exchanges += 1
                watcher.exchanged(exchange)
            self.rounds, self._efficiency = self.rounds + 1, played.efficiency
            yield played

    def efficiency(self) -> float | None:
        return self._efficiency

    def _tables(self) -> "list[array[int]]":
        return self._log.cells_after(self.rounds)
