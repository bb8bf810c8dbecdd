"""Plays a log's rounds again through the core, and compares them with the log."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any

from lexibot.errors import Mismatch
from lexibot.games.rounds import Exchange, Round, Team, ignore
from lexibot.measures.outcome import Outcome, outcome_of
from lexibot.runlog.reader import RunLog
from lexicore.games.roles import Playable


def replayed_outcome(
    log: RunLog, shortcut: Callable[[RunLog, Playable], None] | None = None
) -> Outcome | None:
    """Replay a log, and score it with today's measures; None if the run has not ended.

    `shortcut` may take the started game past rounds for which it vouches.
    """
    game = log.experiment.build()
    game.start(log.experiment.settings.seed)
    if shortcut:
        shortcut(log, game)
    for _ in replayed_rounds(log, game):
        pass
    if log.outcome is None:
        return None
    tables = [agent.table.cells for agent in game.agents()]
    compare("its length", "the end", "the end" if game.over() else "one more round")
    compare("the final tables", log.final_cells(), tables)
    return outcome_of(game, log.experiment.measures, [bytes(table) for table in tables])


def replayed_rounds(
    log: RunLog,
    game: Playable,
    keep: Callable[[Exchange], None] | None = None,
    exchanged: Callable[[Exchange], None] = ignore,
) -> Iterator[Round]:
    """Take a game through the log's rounds that it has not played, and yield each.

    It comes as it would be logged today. `keep` gets each exchange likewise, and `exchanged` gets
    each as soon as it has been played.
    """
    experiment = log.experiment
    logged, for_the_world = log.exchanges(game.exchanges), log.exchanges(game.exchanges)
    exchange_columns, round_columns = _comparable(log, "exchanges"), _comparable(log, "rounds")
    compared = game.exchanges

    def compare_exchanges(replayed: Sequence[Exchange]) -> None:
        nonlocal compared
        for row in replayed:
            found = next(logged, None)
            held = found and exchange_columns(found)
            compare(f"exchange {compared}", held, exchange_columns(row))
            compared += 1
            if keep and found:
                keep(row._replace(time=found.time, latency=found.latency))

    team = Team(game, compare_exchanges, exchanged)
    tables = [agent.table.cells for agent in game.agents()]
    for found in log.rounds(game.rounds):
        length = "the end" if game.over() else "one more round"
        compare("its length", "one more round", length)
        experiment.take_world_from(team, found, islice(for_the_world, max(0, found.exchanges)))
        played = experiment.play_round(team)
        compare(f"round {played.round}", round_columns(found), round_columns(played))
        compare(f"the tables of round {played.round}", log.cells_after(game.rounds), tables)
        yield played._replace(time=found.time)
    compare(f"exchange {game.exchanges}", next(logged, None), None)


def _comparable(log: RunLog, table: str) -> Callable[[Any], Any]:
    """Return what picks from a row the columns that the log holds, and a replay gives again."""
    held = [name for name, sql in log.columns(table).items() if name == sql]
    return attrgetter(*(name for name in held if name not in {"time", "latency", *log.redefined}))


def compare(what: str, found: Any, replayed: Any) -> None:
    """Raise Mismatch unless the log holds what its replay gives."""
    if found != replayed:
        shown = "" if isinstance(found, list) else f": {found} where it gives {replayed}"
        raise Mismatch(f"differs from its replay in {what}{shown}")
