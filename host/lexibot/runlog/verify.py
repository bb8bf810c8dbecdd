"""Replays a run log through the core, and compares all that it holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from typing import Any

from lexibot.errors import Mismatch
from lexibot.games.rounds import Exchange, Team
from lexibot.measures.outcome import outcome_of
from lexibot.runlog.reader import RunLog


@dataclass(frozen=True)
class Verified:
    """How much of a log was replayed."""

    rounds: int
    exchanges: int
    digest: str | None  # None if the run has not ended


def verify(log: str | PathLike[str]) -> Verified:
    """Replay a log, and raise Mismatch at the first exchange, round, table or result that differs.

    A world that is no table is not run again: the states and rewards in the log stand in for it.
    """
    with RunLog(log) as stored:
        try:
            return _replay(stored)
        except Mismatch as mismatch:
            raise Mismatch(f"{stored.path} {mismatch}") from None


def _replay(log: RunLog) -> Verified:
    experiment = log.experiment
    game = experiment.build()
    game.start(experiment.settings.seed)
    logged, for_the_world = log.exchanges(), log.exchanges()
    compared = 0

    def compare_exchanges(replayed: Sequence[Exchange]) -> None:
        nonlocal compared
        for row in replayed:
            found = next(logged, None)
            _compare(f"exchange {compared}", found and found[:-2], row[:-2])  # without their times
            compared += 1

    team = Team(game, compare_exchanges)
    tables = [agent.table.cells for agent in game.agents()]
    for found in log.rounds():
        _compare("its length", "one more round", "the end" if game.over() else "one more round")
        experiment.take_world_from(team, found, islice(for_the_world, max(0, found.exchanges)))
        played = experiment.play_round(team)
        _compare(f"round {played.round}", found[:-1], played[:-1])
        _compare(f"the tables of round {played.round}", log.cells_after(game.rounds), tables)
    _compare(f"exchange {game.exchanges}", next(logged, None), None)
    if log.outcome is None:
        return Verified(game.rounds, game.exchanges, None)
    _compare("its length", "the end", "the end" if game.over() else "one more round")
    _compare("the final tables", log.final_cells(), tables)
    replayed = outcome_of(game, experiment.measures, [bytes(t) for t in tables]).summary()
    versions = log.meta("measures") or {}
    redefined = {m.name for m in experiment.measures if m.version != versions.get(m.name, 1)}
    for name, value in log.outcome.summary().items():
        if name not in redefined:
            _compare(f"the result {name}", value, replayed[name])
    return Verified(game.rounds, game.exchanges, log.outcome.digest)


def _compare(what: str, found: Any, replayed: Any) -> None:
    if found != replayed:
        shown = "" if isinstance(found, list) else f": {found} where it gives {replayed}"
        raise Mismatch(f"differs from its replay in {what}{shown}")
