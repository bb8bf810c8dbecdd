"""One robot in the `oneway` game, and a trial between two of them."""

from lexicore import TYPE_CHECKING
from lexicore.agent import Agent
from lexicore.endings import CAPPED
from lexicore.fixed import NONE, ONE

if TYPE_CHECKING:
    from lexicore.channel import Channel
    from lexicore.games.roles import Stepper, TrialLog, World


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


def trial(
    sender: "Stepper",
    receiver: "Stepper",
    world: "World",
    channel: "Channel",
    log: "TrialLog",
    max_steps: int,
) -> int:
    """The sender guides the receiver. Returns an ending or, at the cap, the state reached."""
    state = world.begin()
    reward = 0
    for _ in range(max_steps):
        signal = sender.step(state, reward)
        heard = channel.carry(signal)
        action = receiver.step(heard, reward)
        following = world.move(action)
        reward = world.reward
        log.exchange(state, signal, heard, action, reward)
        state = following
        if state < 0:
            if state <= CAPPED:
                break
            sender.finish(reward)
            receiver.finish(reward)
            return state
    sender.give_up()
    receiver.give_up()
    return state
