"""Efficiency in `lexicon`: the (speaker, listener, meaning) triples that would be understood."""

from array import array

from lexicore import TYPE_CHECKING
from lexicore.fixed import NONE

if TYPE_CHECKING:
    from lexicore.games.schedule import Schedule
    from lexicore.player import Player


class Examiner:
    """Reads each robot's matrix once, so that a large team costs no more than its links."""

    VARYING = ("words", "readings")

    def __init__(self, robots: int, meanings: int, signals: int) -> None:
        self.words = array("h", bytes(2 * robots * meanings))  # what each robot would say
        self.readings = array("h", bytes(2 * robots * signals))  # and would understand
        self.readers = array("h", bytes(2 * meanings * signals))  # how many take s for m

    def understood(self, team: "list[Player]", schedule: "Schedule") -> int:
        meanings = team[0].meanings
        signals = team[0].signals
        for place in range(len(team)):
            for meaning in range(meanings):
                self.words[place * meanings + meaning] = team[place].signal_for(meaning)
            for signal in range(signals):
                self.readings[place * signals + signal] = team[place].meaning_of(signal)
        if schedule.complete:
            return self.among_all(len(team), meanings, signals)
        count = 0
        for link in range(len(schedule.firsts)):
            count += self.between(schedule.firsts[link], schedule.seconds[link], meanings, signals)
            count += self.between(schedule.seconds[link], schedule.firsts[link], meanings, signals)
        return count

    def between(self, speaker: int, listener: int, meanings: int, signals: int) -> int:
        count = 0
        for meaning in range(meanings):
            signal = self.words[speaker * meanings + meaning]
            count += signal != NONE and self.readings[listener * signals + signal] == meaning
        return count

    def among_all(self, robots: int, meanings: int, signals: int) -> int:
        for i in range(len(self.readers)):
            self.readers[i] = 0
        for place in range(robots):
            for signal in range(signals):
                meaning = self.readings[place * signals + signal]
                if meaning != NONE:
                    self.readers[meaning * signals + signal] += 1
        count = 0
        for place in range(robots):
            for meaning in range(meanings):
                signal = self.words[place * meanings + meaning]
                if signal != NONE:
                    count += self.readers[meaning * signals + signal]
            count -= self.between(place, place, meanings, signals)
        return count
