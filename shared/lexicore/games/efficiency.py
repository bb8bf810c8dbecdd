"""Efficiency in `lexicon`: the (speaker, listener, meaning) triples that would be understood."""

from array import array

from lexicore import TYPE_CHECKING
from lexicore.fixed import NONE

if TYPE_CHECKING:
    from lexicore.games.schedule import Schedule
    from lexicore.player import Player


class Examiner:
    """Counts what a team would understand, from each robot's words and its readings of signals."""

    FIXED = ("meanings", "signals")
    VARYING = ("words", "readings")

    def __init__(self, robots: int, meanings: int, signals: int) -> None:
        self.robots = robots
        self.meanings = meanings
        self.signals = signals
        self.words = array("h", bytes(2 * robots * meanings))
        # Each robot's first reading is that of no signal at all, which means nothing.
        self.readings = array("h", [NONE] * (robots * (1 + signals)))
        # How many take s for m, after a row for NONE that is never read
        self.readers = array("h", bytes(2 * (1 + meanings) * signals))
        self.holding = array("h", bytes(2 * meanings * signals))
        self.next_round = NONE  # if known, only this round's acts can outdate the notes

    def examine(self, team: "list[Player]") -> None:
        """Note what each robot would say and understand."""
        for place in range(self.robots):
            self.note(team, place)

    def catch_up(self, team: "list[Player]", schedule: "Schedule", rounds: int) -> None:
        """Examine the team; or, if that will do, only the robots of the last round's acts."""
        if rounds != self.next_round or 2 * schedule.acts >= self.robots:
            self.examine(team)
            return
        for k in range(schedule.acts):
            self.note(team, schedule.speakers[k])
            self.note(team, schedule.listeners[k])

    def note(self, team: "list[Player]", place: int) -> None:
        for meaning in range(self.meanings):
            self.words[place * self.meanings + meaning] = team[place].signal_for(meaning)
        for signal in range(self.signals):
            self.note_reading(place, signal, team[place].meaning_of(signal))

    def note_reading(self, place: int, signal: int, meaning: int) -> None:
        before = self.readings[self.reading_at(place, signal)]
        self.readers[(1 + before) * self.signals + signal] -= 1
        self.readers[(1 + meaning) * self.signals + signal] += 1
        self.readings[self.reading_at(place, signal)] = meaning

    def reading_at(self, place: int, signal: int) -> int:
        return place * (1 + self.signals) + 1 + signal

    def between(self, speaker: int, listener: int) -> int:
        """How many of the speaker's words the listener would understand."""
        count = 0
        for meaning in range(self.meanings):
            signal = self.words[speaker * self.meanings + meaning]
            count += self.readings[self.reading_at(listener, signal)] == meaning
        return count

    def along_links(self, schedule: "Schedule") -> int:
        """Sum `between` over the pairs that can talk, in both directions."""
        if schedule.complete:
            return self.among_all()
        count = 0
        for link in range(len(schedule.firsts)):
            count += self.between(schedule.firsts[link], schedule.seconds[link])
            count += self.between(schedule.seconds[link], schedule.firsts[link])
        return count

    def among_all(self) -> int:
        """Sum `between` over all pairs, in a time that grows only linearly with the team."""
        count = 0
        for place in range(self.robots):
            for meaning in range(self.meanings):
                signal = self.words[place * self.meanings + meaning]
                if signal != NONE:
                    count += self.readers[(1 + meaning) * self.signals + signal]
            count -= self.between(place, place)
        return count

    def holders(self, team: "list[Player]") -> "array[int]":
        """Count, for each entry of a table, the robots in which it is above 0."""
        counts = self.holding
        for i in range(len(counts)):
            counts[i] = 0
        for place in range(self.robots):
            cells = team[place].table.cells
            for i in range(len(counts)):
                counts[i] += cells[i] > 0
        return counts

    def triples(self) -> int:
        """The most that `among_all` can be."""
        return self.robots * (self.robots - 1) * self.meanings
