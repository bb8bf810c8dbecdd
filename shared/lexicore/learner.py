"""One robot in the `oneway` game."""

from lexicore.agent import Agent
from lexicore.fixed import NONE, ONE


class Learner(Agent):
    """Holds a Q-table: states x signals in the sender, signals x actions in the receiver.

    A rule overrides the hooks. Rewards run from -ONE to ONE.
    """

    GAME = "oneway"
    FIXED: "tuple[str, ...]" = ("inputs", "outputs")

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.inputs = inputs
        self.outputs = outputs
        self.sender = 0
        self.trials = 0
        self.seen = 0
        self.choice = NONE

    # Hooks

    def reset(self) -> None:
        self.table.fill(ONE)

    def choose(self, seen: int) -> int:
        return self.table.best_in_row(seen, self.generator)

    def learn(self, seen: int, choice: int, reward: int, following: int) -> None:
        """Learn from a step that led to `following`, which is NONE if the trial ended."""

    def trial_ended(self) -> None:
        """Called between trials, with `self.trials` already counted up."""

    def policy(self, seen: int) -> int:
        """The choice without exploration, for scoring; NONE if the robot is undecided."""
        return self.table.sole_best_in_row(seen)

    # The game's side

    def forget(self) -> None:
        self.trials = 0
        self.seen = 0
        self.choice = NONE

    def step(self, seen: int, reward: int) -> int:
        """Learn from the previous choice, which paid `reward`; then make the next."""
        choice = self.choice
        if choice != NONE and self.learning:
            self.learn(self.seen, choice, reward, seen)
        choice = self.choose(seen)
        self.seen = seen
        self.choice = choice
        return choice

    def finish(self, reward: int) -> None:
        if self.choice != NONE and self.learning:
            self.learn(self.seen, self.choice, reward, NONE)
        self.give_up()

    def give_up(self) -> None:
        """End the trial without learning from its last step."""
        self.choice = NONE
        self.trials += 1
        self.trial_ended()
