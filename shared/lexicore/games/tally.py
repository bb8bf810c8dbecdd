"""How each rule fares in a `lexicon` team that mixes several."""

from array import array

from lexicore import TYPE_CHECKING, const
from lexicore.fixed import NONE

if TYPE_CHECKING:
    from lexicore.games.efficiency import Examiner
    from lexicore.games.lexicon import LexiconScore
    from lexicore.games.schedule import Schedule

# The shares that are counted for each rule
ENDING = const(0)  # of the final efficiency's chances, those in which its robots take part
SPEAKING = const(1)  # of the run's exchanges
LISTENING = const(2)
SHARES = const(3)


class Tally:
    """That of a team of one rule. It counts nothing, and so compiles to nothing."""

    def clear(self) -> None:
        """Begin a run."""

    def exchange(self, schedule: "Schedule", won: bool) -> None:
        """Count the round's next exchange."""

    def close(self, schedule: "Schedule", examiner: "Examiner", score: "LexiconScore") -> None:
        """Add to the score of the run so far, once the team has been examined."""


class RuleTally(Tally):
    """Counts each rule's shares, end to end, as hits out of tries.

    `parts` lists the places of each rule's robots. No board counts, so the counts have 64 bits.
    """

    VARYING = ("rule_at",)

    def __init__(self, parts: "list[list[int]]", meanings: int, score: "LexiconScore") -> None:
        self.meanings = meanings
        self.rule_at = array("h", bytes(2 * sum(map(len, parts))))
        for number, places in enumerate(parts):
            for place in places:
                self.rule_at[place] = number
        self.hits = array("q", bytes(8 * SHARES * len(parts)))
        self.tries = self.hits[:]
        self.played = 0  # exchanges of this round
        score.hits, score.tries = self.hits[:], self.tries[:]

    def clear(self) -> None:
        self.played = 0
        for i in range(len(self.hits)):
            self.hits[i] = self.tries[i] = 0

    def exchange(self, schedule: "Schedule", won: bool) -> None:
        act = self.played // self.meanings
        self.count(schedule.speakers[act], SPEAKING, int(won), 1)
        self.count(schedule.listeners[act], LISTENING, int(won), 1)
        self.played = self.played + 1 if self.played + 1 < schedule.acts * self.meanings else 0

    def count(self, place: int, share: int, hits: int, tries: int) -> None:
        self.hits[self.rule_at[place] * SHARES + share] += hits
        self.tries[self.rule_at[place] * SHARES + share] += tries

    def close(self, schedule: "Schedule", examiner: "Examiner", score: "LexiconScore") -> None:
        for i in range(ENDING, len(self.hits), SHARES):
            self.hits[i] = self.tries[i] = 0
        for link in range(len(schedule.firsts)):
            first, second = schedule.firsts[link], schedule.seconds[link]
            right = examiner.between(first, second) + examiner.between(second, first)
            self.count(first, ENDING, right, 2 * self.meanings)
            self.count(second, ENDING, right, 2 * self.meanings)
        for i in range(len(self.hits)):  # a share of nothing comes out as NONE
            score.hits[i] = self.hits[i] if self.tries[i] else NONE
            score.tries[i] = max(self.tries[i], 1)
