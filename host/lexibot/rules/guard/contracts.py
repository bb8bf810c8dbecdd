"""What each game asks of a rule, where a class's own methods do not say it."""

from typing import NamedTuple

from lexicore.agent import Agent
from lexicore.fixed import NONE
from lexicore.learner import Learner
from lexicore.player import Player


class AnswerRange(NamedTuple):
    """What a hook that chooses may answer."""

    counted_by: str  # the attribute that counts the answers
    lowest: int = 0
    scoring: bool = False  # only the host asks


class Contract(NamedTuple):
    """What one game asks of a rule: its base class, the hooks that choose, and its table."""

    base: type[Agent]
    choices: dict[str, AnswerRange]
    shape: tuple[str, str]  # the attributes that count the table's rows and columns
    orders: tuple[str, ...] = ()  # arrays in which the core shuffles the rows


CONTRACTS = {
    Player.GAME: Contract(
        Player,
        {
            "choose_signal": AnswerRange("signals"),
            "choose_meaning": AnswerRange("meanings", NONE),
            "choose_topic": AnswerRange("meanings"),
            "signal_for": AnswerRange("signals", NONE, scoring=True),
            "meaning_of": AnswerRange("meanings", NONE, scoring=True),
        },
        shape=("meanings", "signals"),
        orders=("topics",),
    ),
    Learner.GAME: Contract(
        Learner,
        {"choose": AnswerRange("outputs"), "policy": AnswerRange("outputs", NONE, scoring=True)},
        shape=("inputs", "outputs"),
    ),
}


def choices_of(cls: type) -> dict[str, AnswerRange]:
    """Return the hooks that choose, by name; there are none if the class plays no game."""
    game = getattr(cls, "GAME", "")
    return CONTRACTS[game].choices if game in CONTRACTS else {}
