"""Mutual exclusivity: a signal that means one thing does not mean another.

Successes add to the evidence for a word, and failures take from it. A robot then trades signals
between the meanings that it doubts. A search chose the numbers; docs/rules.md gives the reasons.
"""

from lexicore import const
from lexicore.fixed import NONE, ONE
from lexicore.one_to_one import BLANK
from lexicore.temper import Tempered, gently

# Amounts of evidence
_TRUST = const(3200)  # all that successes can give a word
_GAIN = const(290)  # what a success gives,
_YOUNG_GAIN = const(110)  # with this for each meaning while a young robot mostly fails
_FIRM = const(2300)  # what a new word's first success gives a grown robot,
_ZEAL = const(5500)  # with this if it is bold: a convert stands firm, so borders travel
_DOUBT = const(170)  # what a failure takes from an old speaker, or more with a few spare signals,
_ALARM = const(2100)  # from a bold robot,
_SURPRISE = const(520)  # and from a young one that mostly succeeds,
_BLAME = const(900)  # with this if it spoke and has spare signals
_OPEN = const(480)  # where a failure draws the word's rivals, so that they get their turn
_HESITANCE = const(50)  # what a listener must gain by a trade: the speaker may trade too
_ECHO = const(3150)  # with pointing: what a success gives,
_WAVER = const(970)  # what a failure takes from the speaker,
_STAND = const(2900)  # but gives to an infant, whose listener has just been shown its word,
_COPY = const(5900)  # what an infant or bold listener gains by being shown a word,
_LEAN = const(2200)  # how far that word may fall short and still be taken up,
_CONVERT = const(1400)  # and what it then gains if the robot is bold
# Shares, out of 32,768
_SHAKEN = const(5600)  # of its evidence, that a failure takes from a young or bold robot's word,
_CORRECTED = const(12100)  # and with pointing
_AFTER_FAILURE = const(24500)  # that the word's rivals keep,
_AFTER_SUCCESS = const(31300)  # with spare signals,
_AFTER_ECHO = const(13600)  # and with pointing
_DISPLACED = const(11300)  # that a meaning's signals lose when it is shown with another
_STEADY = const(6000)  # the least pace of learning with pointing


class Rule(Tempered):
    VERSION = 2

    def spoke(self, meaning: int, signal: int, won: bool) -> None:
        self.learn(meaning, signal, won, True)

    def heard(self, meaning: int, signal: int, won: bool) -> None:
        self.learn(meaning, signal, won, False)

    def learn(self, meaning: int, signal: int, won: bool, speaking: bool) -> None:
        if self.unread:  # what it has just chosen wins a tie
            self.table.put(meaning, signal, self.table.get(meaning, signal) + 1)
            self.find_words()
        self.note(won)
        evidence = self.evidence(meaning, signal)
        if self.pointing:
            self.pointed(meaning, signal, evidence, won, speaking)
        elif won:
            self.confirm(meaning, signal, evidence)
        else:
            self.doubt(meaning, signal, evidence, speaking)

    def confirm(self, meaning: int, signal: int, evidence: int) -> None:
        word, unsettled = self.words[meaning], self.youth * (ONE - self.mood) >> 15
        gain = gently(_GAIN, self.meanings) + (_YOUNG_GAIN * self.meanings * unsettled >> 15)
        if self.signals > self.meanings and evidence < _TRUST:
            self.fade(meaning, NONE, _AFTER_SUCCESS, -BLANK)
        evidence = min(evidence + gain, _TRUST)
        if signal != word:  # a synonym takes as much again from the word
            self.weigh(meaning, word, self.evidence(meaning, word) - gain)
            self.offer(meaning, signal, min(evidence + gain, _TRUST), 0)
            return
        if self.untried[meaning]:
            self.untried[meaning] = 0
            evidence += _FIRM * (ONE - self.youth) + _ZEAL * self.boldness >> 15
        self.weigh(meaning, word, evidence)

    def doubt(self, meaning: int, signal: int, evidence: int, speaking: bool) -> None:
        spare = self.signals > self.meanings
        self.fade(meaning, NONE, _AFTER_FAILURE, 0 if spare else gently(_OPEN, self.meanings))
        if spare:
            self.fade(NONE, signal, _AFTER_FAILURE, 0)
        if signal != self.words[meaning]:
            self.weigh(meaning, signal, -BLANK)
            return
        loss = evidence * (_SHAKEN * (self.youth + self.boldness) >> 15) + _ALARM * self.boldness
        loss += (_SURPRISE + _BLAME * spare * speaking) * (self.youth * self.mood >> 15)
        loss += (gently(2 * _DOUBT, self.signals) if spare else _DOUBT) * speaking * self.age
        self.weigh(meaning, signal, evidence - (loss >> 15))
        # A speaker that kept passing a signal on would try it for every meaning.
        again = speaking and signal == self.passed and self.meanings > 2
        self.passed = NONE
        if not again and self.reconsider(meaning, 0 if speaking else _HESITANCE) != NONE:
            self.passed = signal if speaking else NONE
            self.last_streak = 0  # that failure was no noise

    def pointed(self, meaning: int, signal: int, evidence: int, won: bool, speaking: bool) -> None:
        most = max(evidence, _TRUST)
        if won:
            self.fade(NONE, signal, _AFTER_ECHO, 0)
            self.offer(meaning, signal, min(evidence + self.paced(_ECHO), most), 0)
            return
        evidence -= evidence * self.paced(_CORRECTED) >> 15
        evidence += speaking * ((_STAND * self.infancy >> 15) - self.paced(_WAVER))
        self.weigh(meaning, signal, min(evidence, most))
        if speaking:
            self.reconsider(self.reconsider(meaning, 0), 0)

    def shown(self, meaning: int, signal: int) -> None:
        word, kept = self.words[meaning], ONE - self.paced(_DISPLACED)
        evidence = self.evidence(meaning, signal) + (_COPY * (self.infancy + self.boldness) >> 15)
        self.fade(meaning, NONE, kept, 0)
        self.weigh(meaning, word, self.evidence(meaning, word) * kept >> 15)
        evidence = min(evidence, _TRUST)
        lean = self.paced(_LEAN) * (self.owners[signal] != NONE)  # a free signal may be misheard
        self.reconsider(self.offer(meaning, signal, evidence, -lean), 0)
        if word != self.words[meaning]:
            self.weigh(meaning, signal, evidence + (_CONVERT * self.boldness >> 15))

    def paced(self, amount: int) -> int:
        return amount * min(_STEADY + self.youth + self.boldness, ONE) >> 15
