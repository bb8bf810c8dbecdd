from hypothesis import given
from hypothesis import strategies as st

from lexicore.endings import GOAL, LOST
from lexicore.games.branching import BranchingWorld
from lexicore.learner import Learner

STATES, SIGNALS, ACTIONS = 4, 3, 2


def learner(rows, columns, cells):
    agent = Learner(rows, columns)
    for at, entry in enumerate(cells):
        agent.table.cells[at] = entry
    return agent


def lists(values, size):
    return st.lists(st.sampled_from(values), min_size=size, max_size=size)


def best(cells, row, columns):
    entries = cells[row * columns : (row + 1) * columns]
    return [column for column, entry in enumerate(entries) if entry == max(entries)]


@given(
    moves=lists([GOAL, GOAL, GOAL, LOST, *range(STATES)], STATES * ACTIONS),
    said=lists(range(3), STATES * SIGNALS),
    done=lists(range(3), SIGNALS * ACTIONS),
    starts=st.lists(st.integers(0, STATES - 1), min_size=1, unique=True),
)
def test_solved_means_that_every_way_of_breaking_ties_ends_at_the_goal(moves, said, done, starts):
    def always_arrives(state, before=()):
        if state < 0 or state in before:
            return state == GOAL
        return all(
            always_arrives(moves[state * ACTIONS + action], (*before, state))
            for signal in best(said, state, SIGNALS)
            for action in best(done, signal, ACTIONS)
        )

    world = BranchingWorld(ACTIONS, moves, [0] * len(moves), starts)
    robots = learner(STATES, SIGNALS, said), learner(SIGNALS, ACTIONS, done)
    assert world.solved_by(*robots) == all(map(always_arrives, starts))


def test_a_tie_is_efficient_only_between_steps_towards_the_goal():
    world = BranchingWorld(2, [1, 1, GOAL, 0], [0] * 4, [0])
    sender = learner(2, 2, [1, 0, 0, 1])
    assert world.right(sender, learner(2, 2, [5, 5, 5, 0])) == world.chances() == 2
    assert world.right(sender, learner(2, 2, [5, 5, 5, 5])) == 1
