"""Reads the language out of a team's tables. No rule's code runs: the highest entry counts."""

from array import array
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lexibot.games.experiment import Experiment
from lexibot.settings.games import Lexicon
from lexibot.worlds import TableWorldSpec
from lexicore.fixed import NONE

Choices = Sequence[Sequence[int]]  # for each robot, the best column of each row; NONE on a tie


class Word(NamedTuple):
    """One meaning of `lexicon`."""

    signals: Sequence[int]  # what each robot says for it; NONE if undecided
    commonest: int
    speakers: int  # how many say that


class Command(NamedTuple):
    """One state of `oneway`, under the greedy policies; NONE where a robot is undecided."""

    signal: int
    action: int


def choices_in(experiment: Experiment, tables: "Sequence[array[int]]") -> Choices:
    """Where a world has equally good moves, a row is undecided only if all of it ties."""
    world = experiment.world
    may_tie = world.ties if isinstance(world, TableWorldSpec) else world is not None

    def choice(row: "array[int]") -> int:
        top = max(row)
        return row.index(top) if row.count(top) <= (len(row) - 1 if may_tie else 1) else NONE

    return [
        [choice(cells[start : start + columns]) for start in range(0, len(cells), columns)]
        for cells, (_, columns) in zip(tables, experiment.shapes, strict=True)
    ]


def dictionary(choices: Choices) -> list[Word]:
    words = []
    for signals in zip(*choices, strict=True):
        votes = Counter(signal for signal in signals if signal != NONE)
        words.append(Word(signals, *(votes.most_common(1) or [(NONE, 0)])[0]))
    return words


def commands(choices: Choices) -> list[Command]:
    signals, actions = choices
    return [Command(signal, NONE if signal == NONE else actions[signal]) for signal in signals]


def meaning_names(experiment: Experiment, *, short: bool = False) -> list[str]:
    """What to call the meanings, or the states. Those without a name get their number."""
    settings = experiment.settings
    if isinstance(settings, Lexicon) and settings.meaning_names:
        return list(settings.meaning_names)
    noun = "" if short else "meaning " if settings.game == "lexicon" else "state "
    return [f"{noun}{index}" for index in range(experiment.shapes[0][0])]
