"""What a game records of a round."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from lexibot.games.experiment import Game
from lexibot.measures.outcome import Outcome, digest_of
from lexicore.endings import ABANDONED, CAPPED, GOAL, LOST
from lexicore.games.lexicon import LexiconGame

ENDINGS = {GOAL: "goal", LOST: "lost", CAPPED: "capped", ABANDONED: "abandoned"}


class LexiconExchange(NamedTuple):
    round: int
    act: int
    speaker: int
    listener: int
    meaning: int
    signal: int
    heard: int  # differs from `signal` only under noise
    guess: int  # -1 if the listener made none
    time: float  # Unix time at the end of the exchange
    latency: float  # seconds that it took


class OnewayExchange(NamedTuple):
    trial: int
    step: int
    state: int
    signal: int
    heard: int
    action: int
    reward: int  # 1.0 = 32767
    time: float
    latency: float


Exchange = LexiconExchange | OnewayExchange
EXCHANGE_ROWS: dict[str, type[Exchange]] = {"lexicon": LexiconExchange, "oneway": OnewayExchange}


class Round(NamedTuple):
    round: int
    exchanges: int
    successes: int  # exchanges understood; in `oneway`, 1 if the trial reached the goal
    efficiency: float
    ending: str  # of a trial: goal, lost, capped or abandoned
    time: float


def score_round(game: Game, exchanges: Sequence[Any], ending: int = 0) -> Round:
    """The round that the game has just closed."""
    if isinstance(game, LexiconGame):
        successes, how = sum(row.guess == row.meaning for row in exchanges), ""
    else:
        successes, how = int(ending == GOAL), ENDINGS.get(ending, "capped")
    efficiency = game.right() / game.chances()
    return Round(game.rounds - 1, len(exchanges), successes, efficiency, how, time.time())


def outcome_of(game: Game, tables: Sequence[bytes]) -> Outcome:
    extras = zip(game.EXTRAS, game.extras(), strict=True)
    return Outcome(
        seed=game.seed,
        solved=game.solved(),
        exchanges=game.exchanges,
        solved_at=game.solved_at() if game.solved() else None,
        digest=digest_of(b"".join([*tables, *(agent.generator.state for agent in game.agents())])),
        rounds=game.rounds,
        efficiency=game.right() / game.chances(),
        extras={name: None if value < 0 else value for name, value in extras},
    )
