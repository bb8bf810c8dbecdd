"""What the games ask of their parts, be they local objects or remote robots."""

from array import array
from collections.abc import Sequence
from typing import Protocol

from lexicore.agent import Agent
from lexicore.games.game import Score
from lexicore.generator import Generator
from lexicore.learner import Learner


class Playable(Protocol):
    """What the host and the simulator ask of a game."""

    seed: int
    rounds: int
    max_rounds: int
    exchanges: int
    streams: "array[int]"
    earlier_tables: "array[int]"

    @property
    def score(self) -> Score: ...
    def agents(self) -> Sequence[Agent]: ...
    def start(self, seed: int) -> None: ...
    def play_round(self) -> None: ...
    def over(self) -> bool: ...
    def right(self) -> int: ...
    def chances(self) -> int: ...
    def take_score(self) -> None: ...


class Talker(Protocol):
    """A robot in an act of `lexicon`."""

    meanings: int
    meaning: int

    def speak(self, turn: int) -> int: ...
    def say(self, meaning: int) -> int: ...
    def listen(self, signal: int) -> int: ...
    def after_speaking(self, won: bool) -> None: ...
    def after_listening(self, won: bool, pointed_at: int) -> None: ...


class Medium(Protocol):
    """How a signal gets from the speaker to the listener."""

    pointing: int  # whether a listener is told the meaning after a failure

    def carry(self, signal: int) -> int:
        """The signal that arrives; NONE if it is missed."""


class Stepper(Protocol):
    """A robot in a trial of `oneway`."""

    def step(self, seen: int, reward: int) -> int: ...
    def finish(self, reward: int) -> None: ...
    def give_up(self) -> None: ...


class World(Protocol):
    """Where the receiver of `oneway` moves."""

    states: int
    actions: int
    generator: Generator  # seeded by the game
    reward: int  # of the last move

    def begin(self) -> int:
        """Start a trial; return its first state."""

    def move(self, action: int) -> int:
        """Return the next state, or one of `endings` if the trial has ended."""

    def solved_by(self, sender: Learner, receiver: Learner) -> bool:
        """Tell whether the greedy policies solve the world. It is asked once after each trial."""

    def chances(self) -> int:
        """Return the count of which efficiency is the share that is `right`."""

    def right(self, sender: Learner, receiver: Learner) -> int: ...


class ActLog(Protocol):
    """Is told of each exchange in an act."""

    def exchange(self, meaning: int, signal: int, heard: int, guess: int) -> None: ...


class TrialLog(Protocol):
    """Is told of each exchange in a trial."""

    def exchange(self, state: int, signal: int, heard: int, action: int, reward: int) -> None: ...


class Ask(Protocol):
    """The way to a robot that is elsewhere."""

    def __call__(self, kind: int, payload: bytes = b"", /) -> bytes:
        """Send one request; return the payload of its reply."""
