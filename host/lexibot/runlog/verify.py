"""Replays a run log through the core, and compares all that it holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from lexibot.errors import LexibotError
from lexibot.games.experiment import Game
from lexibot.games.rounds import play_acts, play_trial, through
from lexibot.games.rows import ENDINGS, Exchange, Round, outcome_of, score_round
from lexibot.runlog.reader import RunLog
from lexibot.worlds.live import LiveWorld, Observation, Replay
from lexicore.fixed import ONE
from lexicore.games.lexicon import LexiconGame
from lexicore.games.oneway import OnewayGame


class Mismatch(LexibotError):
    """The log holds something that its settings and seed do not lead to."""


@dataclass(frozen=True)
class Verified:
    rounds: int
    exchanges: int
    digest: str | None  # None if the run has not ended


def verify(log: str | Path) -> Verified:
    """Raise Mismatch at the first exchange, round, table or result that the replay lacks.

    A world that is no table is not run again: the states and rewards in the log stand in for it.
    """
    with RunLog(log) as stored:
        game = stored.experiment.build()
        game.start(stored.experiment.settings.seed)
        logged = stored.exchanges()

        def compare(what: str, found: Any, replayed: Any) -> None:
            if found != replayed:
                shown = "" if isinstance(found, list) else f": {found} where it gives {replayed}"
                raise Mismatch(f"{log} differs from its replay in {what}{shown}")

        for found in stored.rounds():
            compare("its length", "one more round", "the end" if game.over() else "one more round")
            before = game.exchanges
            exchanges = list(islice(logged, max(0, found.exchanges)))
            if isinstance(game, OnewayGame) and isinstance(game.world, LiveWorld):
                reports = _reports(game.world, exchanges, found.ending)
                if reports is None:
                    raise Mismatch(f"{log} holds a trial that no world can give: {found.round}")
                game.world.source = Replay(reports)
            played, rows = _replay_round(game)
            pairs = zip_longest(exchanges, rows)
            for number, (row, replayed) in enumerate(pairs, before):  # without their times
                compare(f"exchange {number}", row and row[:-2], replayed and replayed[:-2])
            compare(f"round {played.round}", found[:-1], played[:-1])
            tables = [agent.table.cells for agent in game.agents()]
            compare(f"the tables of round {played.round}", stored.cells_after(game.rounds), tables)
        compare(f"exchange {game.exchanges}", next(logged, None), None)
        if stored.outcome is None:
            return Verified(game.rounds, game.exchanges, None)
        compare("its length", "the end", "the end" if game.over() else "one more round")
        tables = [agent.table.cells for agent in game.agents()]
        compare("the final tables", stored.final_cells(), tables)
        compare("the result", stored.outcome, outcome_of(game, [bytes(t) for t in tables]))
        return Verified(game.rounds, game.exchanges, stored.outcome.digest)


def _reports(world: LiveWorld, steps: Sequence[Any], ending: str) -> list[Observation] | None:
    """What the world reported in a logged trial; None if that is out of range."""
    states, rewards = [step.state for step in steps], [step.reward for step in steps]
    ends = [code for code, name in ENDINGS.items() if name == ending]
    possible = all(state in range(world.states) for state in states) and all(
        reward in range(-ONE, ONE + 1) for reward in rewards
    )
    if not (steps and ends and possible):
        return None
    return list(zip([*states, *ends], [0, *rewards], strict=True))


def _replay_round(game: Game) -> tuple[Round, Sequence[Exchange]]:
    if isinstance(game, LexiconGame):
        game.open_round()
        acts = play_acts(game, through(game.team))
        game.close_round()
        return score_round(game, acts), acts
    steps, ending = play_trial(game, game.sender, game.receiver)
    game.close_round(ending)
    return score_round(game, steps, ending), steps
