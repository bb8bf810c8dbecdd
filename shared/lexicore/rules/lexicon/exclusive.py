"""Mutual exclusivity: a signal that means one thing should not mean another.

A success strengthens an entry against its row and column. A failure counts for less the more
noise the robot has seen. A search chose the numbers; docs/rules.md explains the ideas.
"""

from array import array

from lexicore import const
from lexicore.fixed import ONE, UNIT
from lexicore.player import Player

_MOOD_SPAN = const(3)  # for each meaning: the exchanges that a mood remembers
_YOUTH = const(32)  # and those over which youth fades
_POINTING_YOUTH = const(3)  # the same, with pointing
_SPARE_YOUTH = const(12)  # and with spare signals
_LEAST_SIZE = const(8)  # smaller tables are paced like this one
_BLANK = const(4096)  # an entry that has not been tried
_OPEN = const(8192)  # failures pull an entry here, where its rivals can overtake it
_GAIN = const(2500)  # what a success adds to an old robot's entry
_RIVALS = const(12288)  # the share of their entries that a winner's rivals keep
_TRACE = const(12800)  # over size squared: left in a row, so that a synonym can be guessed
_SUSPECT = const(2)  # with spare signals: runs this long make a failure take the whole entry
_SHUN = const(4)  # and the blame over this from the signal's column
_SETTLED = const(4)  # youth ends once all have runs this long, so that a newcomer changes none
_DOUBT = const(900)  # the least weight of a failure, shared among the meanings
_GLOOM = const(4681)  # a seventh: in a lower mood, a speaker shuns a signal that failed
_PROVEN = const(10)  # successes in a row after which a failure is taken for noise
_ALL_NOISE = const(1 << 24)
_FIRST_NOISE = const(7 << 20)  # a channel is noisy until it has shown otherwise
_FAINT_NOISE = const(256)  # in 16,384ths: the noise that halves the weight of a failure
_FORGETTING = const(24)  # times size squared: the successes over which noise is forgotten
_ALARM = const(6 * 32767)  # over size: the weight of a failure on a clean channel
_FIRM = const(8)  # the most exchanges for which a convert stands by its new word
_ZEAL = const(3000)  # what each of them adds to the word's entry
_GROWN = const(1600)  # the youth below which failures count as quarrels
_POINTING_RIVALS = const(20480)  # with pointing: the share that a winner's rivals keep
_SYNONYMS = const(28672)  # but a listener goes on understanding its synonyms
_TAKEN = const(200)  # what other meanings lose of a signal that was just pointed out
_COPY = const(28000)  # how far a robot in a quarrel moves to what it is shown
_HEED = const(6000)  # and how far at least, once quarrels have lasted so long that they are noise
_ENDLESS = const(50)  # that many for each meaning
_SURE = const(24576)  # the mood above which a robot that copies is a convert, and stands firm
_STAND = const(2)  # for this many exchanges


class Rule(Player):
    VERSION = 2

    def __init__(self, meanings: int, signals: int) -> None:
        super().__init__(meanings, signals)
        self.size = max(meanings, _LEAST_SIZE)  # a larger table needs longer to search
        self.words = array("h", range(meanings))  # the last signal that won as its row's best
        self.runs = array("h", range(meanings))  # its successes in a row; below 0 while firm
        self.mood = 0  # the share of successes in the last few acts
        self.youth = 0  # fades with every exchange
        self.noise = 0  # the share of failures among proven words
        self.quarrels = 0  # failures since the robot grew up
        self.spare = 0  # whether it has signals to choose among, and only failures to go by

    def reset(self) -> None:
        self.table.fill(_BLANK >> self.pointing)
        self.resume()
        self.mood, self.youth = 0, ONE

    def resume(self) -> None:
        for meaning in range(self.meanings):
            self.words[meaning] = self.table.sole_best_in_row(meaning)
            self.runs[meaning] = 0
        self.mood, self.youth, self.quarrels = ONE, 0, 0
        self.spare = int(self.signals > self.meanings and not self.pointing)
        self.noise = _ALL_NOISE if self.spare else _FIRST_NOISE

    def spoke(self, meaning: int, signal: int, won: bool) -> None:
        self.learn(meaning, signal, won, True)

    def heard(self, meaning: int, signal: int, won: bool) -> None:
        self.learn(meaning, signal, won, False)

    def learn(self, meaning: int, signal: int, won: bool, speaking: bool) -> None:
        if self.note(meaning, signal, won) and not won:
            return
        entry = self.table.get(meaning, signal)
        if self.pointing:
            entry = self.pointed(meaning, signal, entry, won, speaking)
        elif won:
            entry = self.confirmed(meaning, signal, entry, speaking)
        else:
            entry = self.doubted(meaning, signal, entry, speaking)
        self.table.put(meaning, signal, entry)
        if self.spare:
            self.sift(meaning, signal, speaking and not won)

    def sift(self, meaning: int, signal: int, failed: bool) -> None:
        """A young speaker blames a failure on its signal, as far as its other words work."""
        total, least = 0, _PROVEN
        for word in range(self.meanings):
            total, least = total + max(self.runs[word], 0), min(least, self.runs[word])
        self.youth *= int(least < _SETTLED)
        if failed:
            blame = min(self.youth * total // (_SUSPECT * (self.meanings + 1)), UNIT)
            self.table.add(meaning, signal, -(self.table.get(meaning, signal) * blame >> 15))
            self.table.shift_column(signal, -blame // _SHUN)

    def note(self, meaning: int, signal: int, won: bool) -> bool:
        """Keep the robot's records; return whether a failure of this word would be excused."""
        n = self.meanings
        span = _POINTING_YOUTH if self.pointing else _SPARE_YOUTH if self.spare else _YOUTH
        self.mood += (ONE * won - self.mood) // (_MOOD_SPAN * n)
        self.youth += -self.youth // (span * n)
        if won:
            self.noise -= self.noise // (_FORGETTING * self.size * self.size)
        elif self.youth < _GROWN and self.quarrels <= _ENDLESS * n:
            self.quarrels += 1
        if signal != self.words[meaning] and not self.pointing:
            return False
        run = self.runs[meaning]
        self.runs[meaning] = min(run + 1, _PROVEN) if won or run < 0 else 0
        if run == _PROVEN:
            memory = self.size * (self.size + 24) // 4
            self.noise += ((0 if won else _ALL_NOISE) - self.noise) // memory
        return run < 0 or (run == _PROVEN and not self.pointing)

    def alarm(self) -> int:
        """The weight of a failure that noise does not explain."""
        return _ALARM // self.size * _FAINT_NOISE // (_FAINT_NOISE + (self.noise >> 10))

    def confirmed(self, meaning: int, signal: int, entry: int, speaking: bool) -> int:
        weary = self.spare * self.quarrels > _ENDLESS * self.meanings  # every signal is noisy
        luck = min(self.noise >> 9, _RIVALS) if weary and not speaking else 0  # it may be misheard
        self.table.scale_row(meaning, _RIVALS + luck)
        self.table.shift_row(meaning, _TRACE // (self.size * self.size))
        self.table.scale_column(signal, _RIVALS)
        if weary or not (speaking and self.spare):  # only a signal that gets through gains
            entry += _GAIN + (self.youth * (ONE - self.mood * 3 // 4) >> 17)
        self.table.put(meaning, signal, entry)
        if signal != self.words[meaning] and signal == self.table.sole_best_in_row(meaning):
            firm = min(self.alarm() >> 10, _FIRM)  # a convert: the border moves on, and not back
            self.words[meaning] = signal
            self.runs[meaning] = -firm
            entry += firm * _ZEAL
        return entry

    def doubted(self, meaning: int, signal: int, entry: int, speaking: bool) -> int:
        weight = (_DOUBT + (self.mood * self.youth >> 17)) // self.meanings + self.alarm()
        if speaking:  # it offers the failed signal for other meanings only once its words work
            self.table.shift_row(meaning, 2 * weight)
            self.table.shift_column(signal, weight * (self.mood - _GLOOM) // (UNIT * 3 // 4))
        else:
            self.table.shift_row(meaning, weight)
            self.table.shift_column(signal, weight // 4 + self.spare * self.youth // 2)
        entry += (_OPEN - entry) * (UNIT + 6 * self.youth >> 4) >> 15
        return entry - weight * (2 if speaking else 4) // 3 - self.generator.below(weight // 2 + 1)

    def pointed(self, meaning: int, signal: int, entry: int, won: bool, speaking: bool) -> int:
        if won:
            self.table.scale_row(meaning, _POINTING_RIVALS if speaking else _SYNONYMS)
            self.table.scale_column(signal, _POINTING_RIVALS)
            return entry + (ONE - entry) * 3 // 8
        if not speaking:
            return entry
        if self.quarrels > self.meanings:
            return entry - (entry * self.pliancy() >> 15)
        self.table.shift_row(meaning, _GAIN)
        self.table.shift_column(signal, -_TAKEN)
        return entry * 7 // 16 + 2 * self.youth  # the listener was just shown it: stand by it

    def shown(self, meaning: int, signal: int) -> None:
        if self.runs[meaning] < 0:
            return
        if self.meanings < self.quarrels <= _ENDLESS * self.meanings and self.mood > _SURE:
            self.runs[meaning] = -_STAND
        step = min(self.pliancy() + self.youth, ONE)
        self.table.scale_row(meaning, UNIT - self.youth // 2)
        self.table.scale_column(signal, UNIT - step)
        self.table.add(meaning, signal, step)

    def pliancy(self) -> int:
        """Follow the majority; if that settles nothing, copy; if nor does that, blame noise."""
        if self.quarrels <= self.meanings:
            return (ONE - self.mood) * 3 // 8
        if self.quarrels <= _ENDLESS * self.meanings:
            return _COPY
        return min(_HEED + self.alarm(), _COPY)
