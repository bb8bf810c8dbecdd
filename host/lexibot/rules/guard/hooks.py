"""What each game asks of a rule, where a class's own methods do not say it."""

from typing import NamedTuple

from lexicore.agent import Agent
from lexicore.fixed import NONE
from lexicore.learner import Learner
from lexicore.player import Player


class Choice(NamedTuple):
    """What a hook that chooses may answer."""

    counted_by: str  # the attribute that counts the answers
    lowest: int = 0
    scoring: bool = False  # only the host asks


class Hooks(NamedTuple):
    base: type[Agent]
    choices: dict[str, Choice]
    shape: tuple[str, str]  # the attributes that count the table's rows and columns
    orders: tuple[str, ...] = ()  # arrays in which the core shuffles the rows


HOOKS = {
    Player.GAME: Hooks(
        Player,
        {
            "choose_signal": Choice("signals"),
            "choose_meaning": Choice("meanings", NONE),
            "choose_topic": Choice("meanings"),
            "signal_for": Choice("signals", NONE, scoring=True),
            "meaning_of": Choice("meanings", NONE, scoring=True),
        },
        shape=("meanings", "signals"),
        orders=("topics",),
    ),
    Learner.GAME: Hooks(
        Learner,
        {"choose": Choice("outputs"), "policy": Choice("outputs", NONE, scoring=True)},
        shape=("inputs", "outputs"),
    ),
}


def choices_of(cls: type) -> dict[str, Choice]:
    """The hooks that choose; none, if the class plays no game."""
    game = getattr(cls, "GAME", "")
    return HOOKS[game].choices if game in HOOKS else {}
