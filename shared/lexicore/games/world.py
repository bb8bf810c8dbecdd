"""Worlds for `oneway` that a table describes, so that they can be simulated and replayed."""

from array import array

from lexicore import TYPE_CHECKING
from lexicore.endings import GOAL, LOST
from lexicore.fixed import NONE, ONE
from lexicore.games.priors import Priors
from lexicore.generator import Generator

if TYPE_CHECKING:
    from lexicore.learner import Learner


class TableWorld:
    """A world whose `moves` and `rewards` list, state by state, what each action does."""

    FIXED = ("states", "actions")
    VARYING = ("starts",)

    def __init__(
        self, actions: int, moves: "list[int]", rewards: "list[int]", starts: "list[int]"
    ) -> None:
        self.states = len(moves) // actions
        self.actions = actions
        self.moves = array("h", moves)
        self.rewards = array("h", rewards)
        self.starts = array("h", starts)
        self.distances = array("h", _distances(actions, moves))
        self.generator = Generator()
        self.state = 0
        self.reward = 0

    def begin(self) -> int:
        self.state = self.starts[self.generator.below(len(self.starts))]
        return self.state

    def move(self, action: int) -> int:
        at = self.state * self.actions + action
        following = self.moves[at]
        self.reward = self.rewards[at]
        self.state = following
        return following

    def guided(self, sender: "Learner", receiver: "Learner", state: int) -> int:
        """Where the greedy policies lead from a state; LOST if either is undecided."""
        signal = sender.policy(state)
        action = NONE if signal == NONE else receiver.policy(signal)
        return LOST if action == NONE else self.moves[state * self.actions + action]

    def solved_by(self, sender: "Learner", receiver: "Learner") -> bool:
        """Whether the greedy policies reach the goal from every start."""
        for i in range(len(self.starts)):
            state = self.starts[i]
            for _ in range(self.states):
                following = self.guided(sender, receiver, state)
                if following == state:
                    return False
                state = following
                if state < 0:
                    break
            if state != GOAL:
                return False
        return True

    def chances(self) -> int:
        """Count the states from which the goal can be reached."""
        count = 0
        for state in range(self.states):
            count += self.distances[state] > 0
        return count

    def right(self, sender: "Learner", receiver: "Learner") -> int:
        """Count the states in which the greedy policies take a step towards the goal."""
        count = 0
        for state in range(self.states):
            count += self.nearer(self.guided(sender, receiver, state), state)
        return count

    def nearer(self, following: int, state: int) -> bool:
        if following < 0:
            return following == GOAL
        return 0 < self.distances[following] < self.distances[state]


class UnevenWorld(TableWorld):
    """A table world in which some starts are likelier than others."""

    def __init__(self, even: TableWorld, priors: Priors) -> None:
        super().__init__(even.actions, list(even.moves), list(even.rewards), list(even.starts))
        self.priors = priors

    def begin(self) -> int:
        self.state = self.starts[self.priors.draw(self.generator)]
        return self.state


def _distances(actions: int, moves: "list[int]") -> "list[int]":
    """The fewest steps from each state to the goal; 0 where it cannot be reached."""
    distances = [0] * (len(moves) // actions)
    frontier = {GOAL}
    steps = 0
    while frontier:
        steps += 1
        before = {at // actions for at in range(len(moves)) if moves[at] in frontier}
        frontier = {state for state in before if not distances[state]}
        for state in frontier:
            distances[state] = steps
    return distances


def chain(states: int) -> TableWorld:
    """Build a chain: in state i only action i moves on, and leaving the last state pays 1."""
    moves = [state + (action == state) for state in range(states) for action in range(states)]
    moves[-1] = GOAL
    return TableWorld(states, moves, [ONE * (move == GOAL) for move in moves], [0])


def lewis(states: int) -> TableWorld:
    """Build Lewis's signalling game: one step from a random state, whose own action pays 1."""
    moves = [GOAL if at // states == at % states else LOST for at in range(states * states)]
    return TableWorld(states, moves, [ONE * (move == GOAL) for move in moves], list(range(states)))
