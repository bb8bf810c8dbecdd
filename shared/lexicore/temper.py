"""What a robot has seen of its own luck, which sets how boldly it changes its words."""

from lexicore import const
from lexicore.fixed import NONE, ONE
from lexicore.one_to_one import BLANK, OneToOne

# Spans, in acts. An act has one exchange for each meaning.
_MOOD = const(2)  # that a mood remembers
_INFANCY = const(4)  # over which infancy fades,
_YOUTH = const(128)  # and youth, twice as fast with pointing,
_GRUDGE = const(160)  # and anger
_AGEING = const(96)  # over which age comes
_PEACE = const(24)  # without a failure, after which it comes at once with pointing

_GROWN = const(3000)  # the infancy below which a failure is a quarrel
_QUARREL = const(21000)  # the anger that a whole act of failures adds, or half that with age
_CONTENT = const(40)  # the successes in a row that end youth, so that a newcomer changes no word
_SMALL = const(7)  # the most meanings or signals among which a robot moves at full strength
_LONGEST_STREAK = const(7)  # a noisy channel would too seldom give a longer one
_ALL_NOISE = const(1 << 20)
_FIRST_NOISE = const(3 << 18)  # a channel is noisy until it has shown otherwise,
_FEWEST_SAMPLES = const(3)  # by outweighing so many samples
_MOST_SAMPLES = const(29)  # that are remembered, for each exchange that a sample needs
_FAINT = const(56)  # the noise, in 1,024ths, that halves a robot's calm,
_LOUD = const(256)  # and that above which calm falls faster


def gently(amount: int, choices: int) -> int:
    """More choices make more wrong changes, which would spread through a team."""
    return amount * _SMALL // max(choices, _SMALL)


class Tempered(OneToOne):
    """Keeps a mood, an infancy, a youth, an age, an anger and a boldness, each from 0 to ONE."""

    def __init__(self, meanings: int, signals: int) -> None:
        super().__init__(meanings, signals)
        self.mood = self.infancy = self.youth = self.age = self.anger = self.boldness = 0
        self.streak = self.last_streak = self.samples = self.noise = 0
        self.passed = NONE  # the signal that the last failure as a speaker gave to another meaning

    def reset(self) -> None:
        self.resume()
        self.table.fill(BLANK)
        self.mood = self.age = 0
        self.infancy = self.youth = ONE

    def resume(self) -> None:
        self.forget_words()
        self.noise, self.samples, self.passed = _FIRST_NOISE, _FEWEST_SAMPLES, NONE
        self.mood = self.age = ONE
        self.infancy = self.youth = self.anger = self.boldness = self.streak = self.last_streak = 0

    def note(self, won: bool) -> None:
        n, calm = self.meanings, self.calm(won)
        self.mood += (ONE * won - self.mood) // (_MOOD * n)
        self.youth += -self.youth // (_YOUTH * n >> self.pointing)
        if self.pointing:  # copying mends a lasting quarrel, but would obey a newcomer
            self.infancy += -self.infancy // (_INFANCY * n)
            self.anger += -self.anger // (_GRUDGE * n)
            if self.streak > _PEACE * n:
                self.age = ONE
            if self.infancy < _GROWN and not won:
                self.anger = min(self.anger + _QUARREL // (n + n * self.age // ONE), ONE)
            if self.signals > n:  # taking up a misheard signal then costs one word, and not two
                calm = calm * calm >> 15
            self.boldness = (self.anger * self.anger >> 15) * min(calm + self.youth, ONE) >> 15
        else:
            self.age -= (self.age - ONE) // (_AGEING * n)
            self.boldness = gently(calm * self.age >> 15, self.signals)
            self.youth *= self.streak <= _CONTENT

    def calm(self, won: bool) -> int:
        """How clean the channel seems. Noise makes lone failures, and a dispute several at once."""
        if not won:
            self.last_streak, self.streak = self.streak, 0
        else:
            enough = min(self.meanings * 3 // 4, _LONGEST_STREAK)
            self.streak = min(self.streak + 1, ONE)
            lone = self.streak == enough and self.last_streak >= enough
            if lone or self.streak > 2 * enough:
                self.samples = min(self.samples + 1, _MOST_SAMPLES * (enough + 1))
                self.noise += (_ALL_NOISE * lone - self.noise) // self.samples
        noise = self.noise >> 10
        return ONE * _FAINT // (_FAINT + noise + noise * noise // _LOUD)
