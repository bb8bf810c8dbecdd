"""Reads the language out of a team's tables."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lexibot.experiment import Experiment, Game
from lexibot.settings import Lexicon as LexiconSettings
from lexicore.fixed import NONE
from lexicore.lexicon import Lexicon
from lexicore.oneway import Oneway


class Word(NamedTuple):
    """One meaning of `lexicon`."""

    signals: list[int]  # what each robot says for it; NONE if undecided
    commonest: int
    speakers: int  # how many say that


class Command(NamedTuple):
    """One state of `oneway`, under the greedy policies; NONE where a robot is undecided."""

    signal: int
    action: int


def dictionary(game: Lexicon) -> list[Word]:
    words = []
    for meaning in range(game.team[0].meanings):
        signals = [player.signal_for(meaning) for player in game.team]
        votes = Counter(signal for signal in signals if signal != NONE)
        words.append(Word(signals, *(votes.most_common(1) or [(NONE, 0)])[0]))
    return words


def commands(game: Oneway) -> list[Command]:
    signals = [game.sender.policy(state) for state in range(game.sender.inputs)]
    return [Command(s, NONE if s == NONE else game.receiver.policy(s)) for s in signals]


def meaning_names(experiment: Experiment) -> list[str]:
    """What to call the meanings, or the states."""
    settings = experiment.settings
    if isinstance(settings, LexiconSettings) and settings.meaning_names:
        return list(settings.meaning_names)
    noun = "meaning" if settings.game == "lexicon" else "state"
    return [f"{noun} {index}" for index in range(experiment.shapes[0][0])]


def game_holding(experiment: Experiment, tables: Sequence[Sequence[int]]) -> Game:
    """A game whose robots hold these tables, to be read and not played."""
    game = experiment.build()
    game.start(experiment.settings.seed)
    for agent, cells in zip(game.agents(), tables, strict=True):
        for at, entry in enumerate(cells):
            agent.table.cells[at] = entry
        agent.resume()
    return game
