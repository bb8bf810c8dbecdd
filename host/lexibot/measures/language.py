"""Reads the language out of a team's tables. No rule's code runs: the highest entry counts."""

from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from lexibot.util.text import listed
from lexicore.fixed import NONE
from lexicore.games.efficiency import Examiner

Choices = Sequence[Sequence[int]]  # for each robot, its choice in each row; NONE if undecided


class Word(NamedTuple):
    """What the robots say for one meaning."""

    signals: Sequence[int]  # each robot's; NONE if it is undecided
    commonest: int  # NONE if all are undecided, or the team is split
    speakers: int  # how many say that; in a split, how many are on each side

    @property
    def split(self) -> bool:
        """Whether several signals are equally common."""
        return self.commonest == NONE and self.speakers > 0

    @property
    def worded(self) -> str:
        if self.commonest == NONE:
            return "split" if self.split else "undecided"
        return f"signal {self.commonest}"

    @property
    def support(self) -> str:
        """How many robots send it, in words."""
        share = f"{self.speakers:,} of {len(self.signals):,} robots"
        if not self.split:
            return share if self.speakers else ""
        votes = Counter(self.signals)
        sides = sorted(s for s in votes if s != NONE and votes[s] == self.speakers)
        return f"{share} for each of signals {listed(sides)}"


class Account(NamedTuple):
    """A language in words, the same for the terminal and for a page."""

    entries: list[list[str]]  # for each meaning: its name, its signal, and more about them
    signals: list[int]  # of each entry; NONE if there is not just one
    disagreements: list[str]  # sentences


def row_choices(cells: "array[int]", columns: int) -> list[int]:
    """Find each row's best column, or NONE for a tie."""
    rows = (cells[start : start + columns] for start in range(0, len(cells), columns))
    return [_best(row) for row in rows]


def column_choices(cells: "array[int]", columns: int) -> list[int]:
    """Find each column's best row, or NONE for a tie."""
    return [_best(cells[column::columns]) for column in range(columns)]


def _best(line: "array[int]") -> int:
    top = max(line)
    return line.index(top) if top and line.count(top) == 1 else NONE


def dictionary(choices: Choices) -> list[Word]:
    """Return the word for each meaning, from the choices of the robots that speak."""
    words = []
    for signals in zip(*choices, strict=True):
        votes = Counter(signal for signal in signals if signal != NONE)
        (first, most), (_, next_most), *_ = [*votes.most_common(2), (NONE, 0), (NONE, 0)]
        words.append(Word(signals, first if most > next_most else NONE, most))
    return words


def examiner_of(says: Choices, understands: Choices) -> Examiner:
    """Set up the core's count of what is understood, for robots known only by their choices."""
    examiner = Examiner(len(says), len(says[0]), len(understands[0]))
    examiner.words = array("h", chain.from_iterable(says))
    for place, row in enumerate(understands):
        for signal, meaning in enumerate(row):
            examiner.note_reading(place, signal, meaning)
    return examiner
