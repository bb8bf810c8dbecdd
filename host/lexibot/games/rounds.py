"""What a game needs to play one round and record it, whoever the robots are."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from lexibot.errors import Mismatch
from lexicore.act import act
from lexicore.channel import Channel
from lexicore.games.roles import ActLog, Ask, Medium, Playable, Talker

Exchange = Any  # a game's own named tuple, which ends with its `time` and `latency`
PlayAct = Callable[[int, int, Channel, ActLog], None]  # given the speaker's and listener's places

# How the columns of any game's exchanges are read, by their names
ROBOT_COLUMNS = ("speaker", "listener")  # a robot's place
FIXED_POINT_COLUMNS = ("reward",)
OPTIONAL_COLUMNS = ("heard", "guess", "action")  # may be NONE

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Round(NamedTuple):
    """A round as the log holds it."""

    round: int
    exchanges: int
    successes: int  # exchanges understood; in `oneway`, 1 if the trial reached the goal
    efficiency: float
    ending: str  # of a trial: goal, lost, capped or abandoned
    time: float


def closed_round(game: Playable, exchanges: int, successes: int, ending: str = "") -> Round:
    efficiency = game.right() / game.chances()
    return Round(game.rounds - 1, exchanges, successes, efficiency, ending, time.time())


def ignore(exchanges: object) -> None:
    pass


class Checkable(Protocol):
    def check(self) -> bytes: ...


class Team:
    """The robots that play a round: here the game's own agents, as in a replay.

    The coordinator's subclass puts distant robots in their places.
    """

    def __init__(
        self,
        game: Playable,
        keep: Callable[[Sequence[Exchange]], None],
        exchanged: Callable[[Exchange], None] = ignore,
    ) -> None:
        """`keep` gets all exchanges in their order, a part of a round at a time.

        `exchanged` gets each as it ends, on the thread that played it.
        """
        self.game = game
        self.keep = keep
        self.exchanged = exchanged
        self.one_act_at_a_time = False
        # In a replay, what the log says that the robots really heard and sensed
        self.heard: Iterator[int] | None = None
        self.sensed: Iterator[tuple[int, int]] = iter(())

    def players(self, stand_in: Callable[[Ask], Checkable]) -> Sequence[Any]:
        """The robot at each place, for the round that has just opened."""
        return self.game.agents()

    def act_player(self, talkers: Sequence[Talker]) -> PlayAct:
        def play(speaker: int, listener: int, channel: Channel, log: ActLog) -> None:
            act(talkers[speaker], talkers[listener], self.medium(channel, speaker, listener), log)

        return play

    def medium(self, channel: Channel, speaker: int, listener: int) -> Medium:
        """What carries signals from the one robot to the other."""
        return channel if self.heard is None else _LoggedMedium(self.heard, channel.pointing)

    def sense(self, speaker: int, listener: int) -> tuple[int, int]:
        """Wait for the next object; return the meaning that each of the two senses in it."""
        return next(self.sensed)

    def together(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
        """Like `map`, for work on different robots, which may be done at the same time."""
        return [work(item) for item in items]

    def check(self, players: Sequence[Any]) -> None:
        """Called before the round counts, to compare each robot with its twin."""


class _LoggedMedium:
    def __init__(self, heard: Iterator[int], pointing: int) -> None:
        self._heard = heard
        self.pointing = pointing

    def carry(self, signal: int) -> int:
        return next(self._heard)


def logged(rows: Iterable[Exchange], column: str, allowed: range) -> Iterator[int]:
    """What the real world contributed to a logged round, as far as it is possible."""
    for row in rows:
        if getattr(row, column) not in allowed:
            break
        yield getattr(row, column)
    raise Mismatch(f"lacks a possible value of {column} for an exchange")


class Recorder:
    """Times exchanges, and collects them as rows."""

    def __init__(self, team: Team) -> None:
        self.rows: list[Exchange] = []
        self._team = team
        self._since = time.perf_counter()

    def record(self, row_type: Any, *columns: int) -> None:
        ended = time.time(), time.perf_counter() - self._since
        row = tuple.__new__(row_type, columns + ended)  # twice as fast as its own constructor
        self.rows.append(row)
        self._team.exchanged(row)
        self._since = time.perf_counter()
