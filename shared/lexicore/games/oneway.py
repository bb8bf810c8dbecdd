"""A run of `oneway`: a sighted sender guides a blind receiver (Nakanishi and Shibata)."""

from lexicore import TYPE_CHECKING
from lexicore.endings import CAPPED, GOAL
from lexicore.fixed import NONE
from lexicore.games.game import SCHEDULE_STREAM, WORLD_STREAM, Game, Score
from lexicore.games.trial import trial

if TYPE_CHECKING:
    from array import array

    from lexicore.channel import Channel
    from lexicore.games.roles import World
    from lexicore.learner import Learner


class OnewayScore(Score):
    """The score of `oneway`, with the integers behind its own measures."""

    def __init__(self) -> None:
        super().__init__()
        self.goals = 0
        self.capped = 0


class OnewayGame(Game):
    """A sender and a receiver play a fixed number of trials. Each trial is one round."""

    score: OnewayScore

    UNSAVED = ("sender", "receiver", "earlier_tables", "score")

    def __init__(
        self,
        sender: "Learner",
        receiver: "Learner",
        world: "World",
        channel: "Channel",
        trials: int,
        max_steps: int,
    ) -> None:
        super().__init__(2, channel, trials)
        sender.sender = 1
        self.sender = sender
        self.receiver = receiver
        self.world = world
        self.max_steps = max_steps
        self.goals = 0  # trials that reached the goal
        self.capped = 0  # trials cut off at max_steps, or by the world
        self.right_since = NONE
        self.score = OnewayScore()

    def agents(self) -> "list[Learner]":
        return [self.sender, self.receiver]

    def start(self, seed: int) -> None:
        self.begin(seed)
        self.goals = 0
        self.capped = 0
        self.right_since = NONE
        self.channel.tune(seed, SCHEDULE_STREAM)
        self.world.generator.seed(seed, WORLD_STREAM)
        self.enrol_founder(self.sender, 0, 0)
        self.enrol_founder(self.receiver, 1, len(self.sender.table.cells))

    def play_round(self) -> None:
        self.close_round(
            trial(self.sender, self.receiver, self.world, self.channel, self, self.max_steps)
        )

    def exchange(self, state: int, signal: int, heard: int, action: int, reward: int) -> None:
        self.exchanges += 1

    def close_round(self, ending: int) -> None:
        self.rounds += 1
        self.goals += ending == GOAL
        self.score.round_successes = int(ending == GOAL)
        self.capped += ending >= 0 or ending == CAPPED
        if not self.world.solved_by(self.sender, self.receiver):
            self.right_since = NONE
        elif self.right_since == NONE:
            self.right_since = self.exchanges

    def over(self) -> bool:
        return self.rounds == self.max_rounds

    def take_score(self) -> None:
        self.score_basics(self.right_since, self.right(), self.chances())
        self.score.goals = self.goals
        self.score.capped = self.capped

    def take_progress(self) -> None:
        self.score.round_attempts = min(self.rounds, 1)

    def copy_tables(self, target: "array[int]") -> None:
        self.sender.table.copy_to(target, 0)
        self.receiver.table.copy_to(target, len(self.sender.table.cells))

    def copy_generators(self, target: "array[int]") -> None:
        self.sender.generator.copy_to(target, 0)
        self.receiver.generator.copy_to(target, 4)

    def chances(self) -> int:
        return self.world.chances()

    def right(self) -> int:
        return self.world.right(self.sender, self.receiver)
