"""A player that has one word for each meaning, and never one signal for two meanings."""

from array import array

from lexicore import const
from lexicore.fixed import NONE
from lexicore.player import Player

BLANK = const(1024)  # the entry of a pairing about which nothing is known
_WORD = const(16384)  # added to the entry of a word, which is so the best of its row and column
_FINE = const(128)  # gains are compared this finely, so that chance decides between equal ones
_WHIM = const(4096)  # how much chance may add to such a gain


class OneToOne(Player):
    """Each entry holds the evidence for a pairing, from -1,024 to 15,359. A rule weighs it.

    To change a word, the robot trades signals between two meanings, or takes a free signal.
    """

    def __init__(self, meanings: int, signals: int) -> None:
        super().__init__(meanings, signals)
        self.words = array("h", range(meanings))  # NONE only where signals are too few
        self.owners = array("h", range(signals))  # NONE for a free signal
        self.untried = array("h", range(meanings))  # 1 for a word that has yet to succeed
        self.unread = 0  # a table, blank or handed down, stays as it is until the robot learns

    def forget_words(self) -> None:
        self.unread = 1
        for meaning in range(self.meanings):
            self.bind(meaning, NONE)
        for signal in range(self.signals):
            self.bind(NONE, signal)

    def find_words(self) -> None:
        """Take each entry that is the best of its row and column for a word, and coin the rest."""
        table, self.unread = self.table, 0
        for meaning in range(self.meanings):
            signal = table.sole_best_in_row(meaning)
            if signal != NONE and table.sole_best_in_column(signal) == meaning:
                self.bind(meaning, signal)
        for at in range(len(table.cells)):  # directly, or a board would be slow to answer
            table.cells[at] %= _WORD
        for meaning in range(self.meanings):
            word, free = self.words[meaning], 0
            for signal in range(self.signals * (word == NONE)):
                if self.owners[signal] == NONE:
                    free += 1
                    word = word if self.generator.below(free) else signal
            self.bind(meaning, word)
            self.weigh(meaning, word, self.evidence(meaning, word))

    def evidence(self, meaning: int, signal: int) -> int:
        return (0 if min(meaning, signal) < 0 else self.table.get(meaning, signal) % _WORD) - BLANK

    def weigh(self, meaning: int, signal: int, evidence: int) -> None:
        if min(meaning, signal) >= 0:
            entry = max(0, min(BLANK + evidence, _WORD - 1))
            self.table.put(meaning, signal, entry + _WORD * (self.words[meaning] == signal))

    def fade(self, meaning: int, signal: int, kept: int, level: int) -> None:
        """Bring a meaning's row, or else a signal's column, nearer to a level. Words stay."""
        cells, across = self.table.cells, meaning != NONE
        for i in range(self.signals if across else self.meanings):
            at = meaning * self.signals + i if across else i * self.signals + signal
            if cells[at] < _WORD:
                cells[at] = BLANK + level + ((cells[at] - BLANK - level) * kept >> 15)

    def gain(self, meaning: int, signal: int) -> int:
        """How much more evidence the words would have if this meaning took this signal."""
        word, owner = self.words[meaning], self.owners[signal]
        gained = self.evidence(meaning, signal) + self.evidence(owner, word)
        return gained - self.evidence(meaning, word) - self.evidence(owner, signal)

    def reconsider(self, meaning: int, least: int) -> int:
        """Make the best trade that gains more than `least`; return who lost a signal, or NONE."""
        best, chosen = least * _FINE, NONE
        for signal in range(self.signals * (meaning != NONE)):
            gain = self.gain(meaning, signal) * _FINE + self.generator.below(_WHIM)
            if gain > best and signal != self.words[meaning]:
                best, chosen = gain, signal
        return NONE if chosen == NONE else self.take(meaning, chosen)

    def offer(self, meaning: int, signal: int, evidence: int, least: int) -> int:
        """Weigh a pairing, and take it if that gains more than `least`. Return as `reconsider`."""
        self.weigh(meaning, signal, evidence)
        better = signal != self.words[meaning] and self.gain(meaning, signal) > least
        return self.take(meaning, signal) if better else NONE

    def take(self, meaning: int, signal: int) -> int:
        """Make this a word. Return the signal's former owner, which gets the old word's signal."""
        word, owner = self.words[meaning], self.owners[signal]
        self.bind(meaning, signal)
        self.bind(owner, word)
        for corner in range(4):
            row, column = owner if corner & 1 else meaning, word if corner & 2 else signal
            self.weigh(row, column, self.evidence(row, column))
        return owner

    def bind(self, meaning: int, signal: int) -> None:
        if meaning != NONE:
            self.words[meaning], self.untried[meaning] = signal, 1
        if signal != NONE:
            self.owners[signal] = meaning
