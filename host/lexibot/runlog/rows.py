"""What a run log holds, as Python values. Rounds, robots, meanings and signals count from 0."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lexibot.experiment import Game, digest_of
from lexicore.endings import ABANDONED, CAPPED, GOAL, LOST
from lexicore.lexicon import Lexicon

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


class Fault(NamedTuple):
    time: float
    round: int
    robot: str
    kind: str
    detail: str


class Member(NamedTuple):
    name: str
    address: str
    about: dict[str, Any]  # the board, its MicroPython and its firmware's build


class Latency:
    """One robot's requests in one round."""

    def __init__(self) -> None:
        self.requests = 0
        self.seconds = 0.0
        self.worst = 0.0

    def add(self, seconds: float) -> None:
        self.requests += 1
        self.seconds += seconds
        self.worst = max(self.worst, seconds)

    def take(self) -> tuple[int, float, float]:
        taken = self.requests, self.seconds, self.worst
        self.requests, self.seconds, self.worst = 0, 0.0, 0.0
        return taken


@dataclass(frozen=True)
class Outcome:
    seed: int
    solved: bool
    exchanges: int
    solved_at: int | None
    digest: str
    rounds: int  # in `oneway`, trials
    efficiency: float
    extras: dict[str, int | None]  # lexicon: agreed_at, kept; oneway: goals, capped

    def summary(self) -> dict[str, Any]:
        values = dict(vars(self))
        return values | values.pop("extras")  # type: ignore[no-any-return]


def score_round(game: Game, exchanges: Sequence[Any], ending: int = 0) -> Round:
    """The round that the game has just closed."""
    if isinstance(game, Lexicon):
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
