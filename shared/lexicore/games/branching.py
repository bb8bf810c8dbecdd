"""Worlds with several equally good ways, where robots that have learned well still hold ties."""

from array import array

from lexicore import TYPE_CHECKING
from lexicore.endings import GOAL, LOST
from lexicore.fixed import NONE
from lexicore.games.world import TableWorld

if TYPE_CHECKING:
    from lexicore.learner import Learner


def mark_greedy(sender: "Learner", receiver: "Learner", state: int, marks: "array[int]") -> None:
    """Mark with 1 each action to which the greedy policies may lead, however ties are broken."""
    for action in range(len(marks)):
        marks[action] = 0
    said = sender.policy(state)
    best = sender.table.row_maximum(state)
    for signal in range(sender.outputs):
        if signal == said or (said == NONE and sender.table.get(state, signal) == best):
            done = receiver.policy(signal)
            most = receiver.table.row_maximum(signal)
            for action in range(len(marks)):
                if action == done or (done == NONE and receiver.table.get(signal, action) == most):
                    marks[action] = 1


class BranchingWorld(TableWorld):
    """A table world in which a tie counts as right if every way of breaking it is."""

    def __init__(
        self, actions: int, moves: "list[int]", rewards: "list[int]", starts: "list[int]"
    ) -> None:
        super().__init__(actions, moves, rewards, starts)
        self.marks = array("h", [0] * actions)
        self.latest = array("h", [0] * self.states)  # the last step that may begin in each state

    def solved_by(self, sender: "Learner", receiver: "Learner") -> bool:
        for state in range(self.states):
            self.latest[state] = NONE
        for i in range(len(self.starts)):
            self.latest[self.starts[i]] = 0
        for step in range(self.states):  # a way that is longer goes round in a circle
            under_way = False
            for state in range(self.states):
                if self.latest[state] != step:
                    continue
                mark_greedy(sender, receiver, state, self.marks)
                for action in range(self.actions):
                    following = self.moves[state * self.actions + action]
                    if not self.marks[action] or following == GOAL:
                        continue
                    if following == LOST or following == state:
                        return False
                    self.latest[following] = step + 1
                    under_way = True
            if not under_way:
                return True
        return False

    def right(self, sender: "Learner", receiver: "Learner") -> int:
        count = 0
        for state in range(self.states):
            mark_greedy(sender, receiver, state, self.marks)
            forward = True
            for action in range(self.actions):
                following = self.moves[state * self.actions + action]
                if self.marks[action] and not self.nearer(following, state):
                    forward = False
            count += forward
        return count
