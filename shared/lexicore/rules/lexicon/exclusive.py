"""Mutual exclusivity: a signal that means one thing should not mean another.

A success strengthens an entry against its row and column. A failure counts for less the more
noise the robot has seen. A search chose the numbers; docs/rules.md explains the ideas.
"""

from array import array

from lexicore import const
from lexicore.fixed import NONE, ONE, UNIT
from lexicore.player import Player

_MOOD_SPAN = const(3)  # for each meaning: the exchanges that a mood remembers
_YOUTH_SPAN = const(32)  # and those over which youth fades
_POINTING_YOUTH_SPAN = const(3)
_LEAST_SIZE = const(8)  # smaller tables are paced like this one
_BLANK = const(4096)  # an entry that has not been tried
_OPEN = const(8192)  # failures pull an entry here, where its rivals can overtake it
_GAIN = const(2500)  # what a success adds to an old robot's entry
_RIVALS = const(12288)  # the share of their entries that a winner's rivals keep
_TRACE = const(12800)  # over size squared: left in a row, so that a synonym can be guessed
_STRANGE = const(3)  # a spare signal this many times weaker than the word is not guessed
_NOTICED = const(12288)  # but its column rises by this much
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
_GROWN = const(1600)  # with pointing: the youth below which failures count as quarrels
_POINTING_RIVALS = const(20480)  # the share that the rivals of a winning word keep
_SYNONYMS = const(28672)  # but a listener goes on understanding its synonyms
_TAKEN = const(200)  # what other meanings lose of a signal that was just pointed out
_COPY = const(28000)  # how far a robot in a quarrel moves to what it is shown
_HEED = const(6000)  # and how far at least, once quarrels have lasted so long that they are noise
_ENDLESS = const(50)  # that many for each meaning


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

    def reset(self) -> None:
        self.table.fill(_BLANK >> self.pointing)
        self.resume()
        self.mood, self.youth = 0, ONE

    def resume(self) -> None:
        for meaning in range(self.meanings):
            self.words[meaning] = self.table.sole_best_in_row(meaning)
            self.runs[meaning] = 0
        self.mood, self.youth = ONE, 0
        self.noise, self.quarrels = _FIRST_NOISE, 0

    def choose_meaning(self, signal: int) -> int:
        meaning = self.table.best_in_column(signal, self.generator)
        if self.pointing or not 2 < self.meanings < self.signals:
            return meaning
        if self.table.get(meaning, signal) * _STRANGE >= self.table.row_maximum(meaning):
            return meaning
        # A lucky guess would teach a newcomer a word that nobody uses: wait to hear it again.
        self.table.shift_column(signal, _NOTICED * self.learning)
        return NONE

    def spoke(self, meaning: int, signal: int, won: bool) -> None:
        self.learn(meaning, signal, won, True)

    def heard(self, meaning: int, signal: int, won: bool) -> None:
        self.learn(meaning, signal, won, False)

    def learn(self, meaning: int, signal: int, won: bool, speaking: bool) -> None:
        excused = self.note(meaning, signal, won)
        entry = self.table.get(meaning, signal)
        if self.pointing:
            entry = self.pointed(meaning, signal, entry, won, speaking)
        elif won:
            entry = self.confirmed(meaning, signal, entry)
        elif not excused:
            entry = self.doubted(meaning, signal, entry, speaking)
        self.table.put(meaning, signal, entry)

    def note(self, meaning: int, signal: int, won: bool) -> bool:
        """Keep the robot's records; return whether a failure of this word would be excused."""
        n = self.meanings
        self.mood += (ONE * won - self.mood) // (_MOOD_SPAN * n)
        self.youth += -self.youth // (n * (_POINTING_YOUTH_SPAN if self.pointing else _YOUTH_SPAN))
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
        return run < 0 or run == _PROVEN

    def alarm(self) -> int:
        """The weight of a failure that noise does not explain."""
        return _ALARM // self.size * _FAINT_NOISE // (_FAINT_NOISE + (self.noise >> 10))

    def confirmed(self, meaning: int, signal: int, entry: int) -> int:
        self.table.scale_row(meaning, _RIVALS)
        self.table.shift_row(meaning, _TRACE // (self.size * self.size))
        self.table.scale_column(signal, _RIVALS)
        entry += _GAIN + (self.youth * (ONE - self.mood * 3 // 4) >> 17)
        if signal != self.words[meaning] and entry > self.table.row_maximum(meaning):
            firm = min(self.alarm() >> 10, _FIRM)  # a convert: the border moves on, and not back
            self.words[meaning] = signal
            self.runs[meaning] = -firm
            entry += firm * _ZEAL
        return entry

    def doubted(self, meaning: int, signal: int, entry: int, speaking: bool) -> int:
        weight = (_DOUBT + (self.mood * self.youth >> 17)) // self.meanings + self.alarm()
        if speaking:  # it offers the failed signal for other meanings only once its words work
            self.table.shift_row(meaning, 2 * weight)
            self.table.shift_column(signal, weight * (self.mood - _GLOOM) * 4 // 3 >> 15)
        else:
            self.table.shift_row(meaning, weight)
            self.table.shift_column(signal, weight // 4)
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
