"""One round of either game, as rows for the log. The robots may be remote, or the game's own."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol

from lexibot.games.rows import Exchange, LexiconExchange, OnewayExchange
from lexicore.channel import Channel
from lexicore.games.lexicon import LexiconGame
from lexicore.games.oneway import OnewayGame
from lexicore.games.roles import ActLog, Stepper, Talker
from lexicore.games.schedule import Schedule
from lexicore.learner import trial
from lexicore.player import act

OnExchange = Callable[[Exchange], None]


class Together(Protocol):
    def __call__(self, work: Callable[[Any], Any], items: Iterable[Any], /) -> list[Any]:
        """Like `map`, for work on different robots, which may be done at the same time."""


def in_turn(work: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    return [work(item) for item in items]


class _Recorder:
    def __init__(self, on_exchange: OnExchange | None) -> None:
        self.rows: list[Any] = []
        self._on_exchange = on_exchange
        self._since = time.perf_counter()

    def timing(self) -> tuple[float, float]:
        """When the exchange ended, and how many seconds it took."""
        return time.time(), time.perf_counter() - self._since

    def keep(self, row: Exchange) -> None:
        self.rows.append(row)
        if self._on_exchange:
            self._on_exchange(row)
        self._since = time.perf_counter()


class ActRecorder(_Recorder):
    def __init__(self, cast: tuple[int, int, int, int], on_exchange: OnExchange | None) -> None:
        super().__init__(on_exchange)
        self._cast = cast  # round, act, speaker, listener

    def exchange(self, meaning: int, signal: int, heard: int, guess: int) -> None:
        self.keep(LexiconExchange(*self._cast, meaning, signal, heard, guess, *self.timing()))


class TrialRecorder(_Recorder):
    def __init__(self, trial: int, on_exchange: OnExchange | None) -> None:
        super().__init__(on_exchange)
        self._trial = trial

    def exchange(self, state: int, signal: int, heard: int, action: int, reward: int) -> None:
        place = (self._trial, len(self.rows))
        self.keep(OnewayExchange(*place, state, signal, heard, action, reward, *self.timing()))


def waves(schedule: Schedule) -> Iterator[range]:
    """The round's acts, in stretches that share no robot and so can be played in any order."""
    start = 0
    busy: set[int] = set()
    for k in range(schedule.acts):
        pair = {schedule.speakers[k], schedule.listeners[k]}
        if pair & busy:
            yield range(start, k)
            start, busy = k, set()
        busy |= pair
    yield range(start, schedule.acts)


PlayAct = Callable[[int, int, Channel, ActLog], None]  # given the speaker's and listener's places


def through(talkers: Sequence[Talker]) -> PlayAct:
    return lambda speaker, listener, *rest: act(talkers[speaker], talkers[listener], *rest)


def play_acts(
    game: LexiconGame,
    play_act: PlayAct,
    together: Together = in_turn,
    on_exchange: OnExchange | None = None,
) -> list[LexiconExchange]:
    """Play the acts that `open_round` drew, and count them in the schedule's order."""
    schedule = game.schedule

    def play(k: int) -> list[LexiconExchange]:
        channel = Channel(game.channel.signals, game.channel.noise, game.channel.pointing)
        channel.tune(schedule.noise_seed, k)
        speaker, listener = schedule.speakers[k], schedule.listeners[k]
        recorder = ActRecorder((game.rounds, k, speaker, listener), on_exchange)
        play_act(speaker, listener, channel, recorder)
        return recorder.rows

    rows = [row for wave in waves(schedule) for rows in together(play, wave) for row in rows]
    for row in rows:
        game.exchange(row.meaning, row.signal, row.heard, row.guess)
    return rows


def play_trial(
    game: OnewayGame, sender: Stepper, receiver: Stepper, on_exchange: OnExchange | None = None
) -> tuple[list[OnewayExchange], int]:
    """The trial's exchanges, and its ending for `close_round`."""
    recorder = TrialRecorder(game.rounds, on_exchange)
    ending = trial(sender, receiver, game.world, game.channel, recorder, game.max_steps)
    for row in recorder.rows:
        game.exchange(row.state, row.signal, row.heard, row.action, row.reward)
    return recorder.rows, ending
