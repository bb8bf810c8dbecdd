"""When blank robots replace members of a team, and whether its language outlives them."""

from array import array

from lexicore import TYPE_CHECKING
from lexicore.fixed import NONE

if TYPE_CHECKING:
    from lexicore.player import Player


class Turnover:
    """Counts the robots that are to come, and remembers the language that the team first had."""

    VARYING = ("first_language",)

    def __init__(self, robots: int, meanings: int) -> None:
        self.newcomers = 0  # one comes each time the team has agreed
        self.every = 0  # and one on a clock, after so many rounds
        self.awaited = 0  # of the newcomers
        self.noted = 0
        self.first_language = array("h", bytes(2 * robots * meanings))  # what each place said

    def start(self) -> None:
        self.awaited = self.newcomers
        self.noted = 0

    def on_the_clock(self, rounds: int) -> int:
        """How many robots the clock brings once so many rounds have been played."""
        return int(self.every > 0 and rounds > 0 and rounds % self.every == 0)

    def note_language(self, team: "list[Player]") -> None:
        """The team has agreed: remember on what, if this is the first time."""
        if self.noted or not (self.newcomers or self.every):
            return
        self.noted = 1
        for place in range(len(team)):
            player = team[place]
            for meaning in range(player.meanings):
                self.first_language[place * player.meanings + meaning] = player.signal_for(meaning)

    def kept(self, team: "list[Player]", committed: int, solved: bool) -> int:
        """1 if the team would still understand all of its first language, 0 if not, or NONE.

        On a clock some robots are always new, so most of those that learn will do.
        """
        if not (self.noted and (solved or self.every)):
            return NONE
        keepers = 0
        for place in range(committed, len(team)):
            player = team[place]
            known = 0
            for meaning in range(player.meanings):
                signal = self.first_language[place * player.meanings + meaning]
                known += player.meaning_of(signal) == meaning
            keepers += known == player.meanings
        learners = len(team) - committed
        return int(2 * keepers > learners if self.every else keepers == learners)
