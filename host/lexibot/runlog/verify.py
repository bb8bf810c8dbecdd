"""Replays a run log through the core, and compares all that it holds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter
from os import PathLike
from typing import Any

from lexibot.errors import Mismatch
from lexibot.games.rounds import Exchange, Round, Team
from lexibot.measures.outcome import Outcome, outcome_of
from lexibot.runlog.reader import RunLog
from lexibot.runlog.schema import TABLES
from lexibot.runlog.tallies import count_rows
from lexicore.games.roles import Playable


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
        stored.checked(*TABLES)
        replayed = replayed_outcome(stored)
        if stored.outcome and replayed:
            today = replayed.summary()
            for name, value in stored.outcome.summary().items():
                if name in today and name not in stored.redefined:
                    _compare(f"the result {name}", value, today[name])
        exchanges = count_rows(stored, "exchanges")
        return Verified(stored.rounds_played, exchanges, replayed.digest if replayed else None)


def replayed_outcome(log: RunLog) -> Outcome | None:
    """Replay a log, and score it with today's measures; None if the run has not ended."""
    game = log.experiment.build()
    game.start(log.experiment.settings.seed)
    for _ in replayed_rounds(log, game):
        pass
    if log.outcome is None:
        return None
    tables = [agent.table.cells for agent in game.agents()]
    _compare("its length", "the end", "the end" if game.over() else "one more round")
    _compare("the final tables", log.final_cells(), tables)
    return outcome_of(game, log.experiment.measures, [bytes(table) for table in tables])


def replayed_rounds(
    log: RunLog, game: Playable, keep: Callable[[Exchange], None] | None = None
) -> Iterator[Round]:
    """Take a started game through the log's rounds, and yield each as it would be logged today.

    `keep` gets each exchange likewise.
    """
    experiment = log.experiment
    logged, for_the_world = log.exchanges(), log.exchanges()
    exchange_columns, round_columns = _comparable(log, "exchanges"), _comparable(log, "rounds")
    compared = 0

    def compare_exchanges(replayed: Sequence[Exchange]) -> None:
        nonlocal compared
        for row in replayed:
            found = next(logged, None)
            held = found and exchange_columns(found)
            _compare(f"exchange {compared}", held, exchange_columns(row))
            compared += 1
            if keep and found:
                keep(row._replace(time=found.time, latency=found.latency))

    team = Team(game, compare_exchanges)
    tables = [agent.table.cells for agent in game.agents()]
    for found in log.rounds():
        length = "the end" if game.over() else "one more round"
        _compare("its length", "one more round", length)
        experiment.take_world_from(team, found, islice(for_the_world, max(0, found.exchanges)))
        played = experiment.play_round(team)
        _compare(f"round {played.round}", round_columns(found), round_columns(played))
        _compare(f"the tables of round {played.round}", log.cells_after(game.rounds), tables)
        yield played._replace(time=found.time)
    _compare(f"exchange {game.exchanges}", next(logged, None), None)


def _comparable(log: RunLog, table: str) -> Callable[[Any], Any]:
    """Return what picks from a row the columns that the log holds, and a replay gives again."""
    held = [name for name, sql in log.columns(table).items() if name == sql]
    return attrgetter(*(name for name in held if name not in {"time", "latency", *log.redefined}))


def _compare(what: str, found: Any, replayed: Any) -> None:
    if found != replayed:
        shown = "" if isinstance(found, list) else f": {found} where it gives {replayed}"
        raise Mismatch(f"differs from its replay in {what}{shown}")
