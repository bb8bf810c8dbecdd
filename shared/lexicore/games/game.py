"""What a run of either game has in common."""

from array import array

from lexicore import TYPE_CHECKING, const
from lexicore.fixed import NONE

if TYPE_CHECKING:
    from lexicore.agent import Agent
    from lexicore.channel import Channel

# A seed's streams. Robots take the next ones, in the order in which they join.
SCHEDULE_STREAM = const(0)
WORLD_STREAM = const(1)
_FIRST_ROBOT_STREAM = const(2)


class Score:
    """The integers from which the host's measures are read. One that is not known is NONE."""

    def __init__(self) -> None:
        self.solved = 0
        self.solved_at = NONE
        self.exchanges = 0
        self.rounds = 0
        self.right = 0  # efficiency is this, out of the chances
        self.chances = 0
        self.round_successes = 0  # of the last round; only a learning curve reads these
        self.round_attempts = 0


class Game:
    """One run: call `start`, then `play_round` until `over`, then `take_score`.

    A learning curve also calls `take_score` and `take_progress` before any round, even the first.
    """

    score: Score

    VARYING: "tuple[str, ...]" = ("streams", "earlier_tables")

    def __init__(self, robots: int, channel: "Channel", max_rounds: int) -> None:
        self.channel = channel
        self.max_rounds = max_rounds
        self.earlier_tables = array("h")  # if not empty, the founders' tables, end to end
        self.streams = array("i", bytes(4 * robots))  # of the robot now at each place
        self.seed = 0
        self.joined = 0
        self.rounds = 0
        self.exchanges = 0

    def begin(self, seed: int) -> None:
        self.seed = seed
        self.joined = 0
        self.rounds = 0
        self.exchanges = 0

    def score_basics(self, solved_at: int, right: int, chances: int) -> None:
        """Fill in the part of the score that every game has."""
        score = self.score
        score.solved = int(solved_at != NONE)
        score.solved_at = solved_at
        score.exchanges = self.exchanges
        score.rounds = self.rounds
        score.right = right
        score.chances = chances

    def enrol(self, agent: "Agent", place: int) -> None:
        """Start a blank robot at this place."""
        self.streams[place] = (_FIRST_ROBOT_STREAM + self.joined) & 0xFFFF  # a seed has no more
        self.joined += 1
        agent.start(self.seed, self.streams[place])

    def enrol_founder(self, agent: "Agent", place: int, table_offset: int) -> None:
        self.enrol(agent, place)
        if len(self.earlier_tables):
            for i in range(len(agent.table.cells)):
                agent.table.cells[i] = self.earlier_tables[table_offset + i]
            agent.resume()
