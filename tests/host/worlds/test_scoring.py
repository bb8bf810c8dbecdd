"""`solved` and efficiency in live worlds."""

import itertools
import random

import gymnasium
import numpy as np
import pytest

import lexibot
from lexibot.inputs.prepare import prepare
from lexibot.worlds.exact import ExactScorer
from lexibot.worlds.odds import Odds
from lexicore.endings import GOAL, LOST
from support.worlds import rows_of

BEST = (0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0)  # on the slippery lake: 0.7402 in 100 steps


class Gusty:
    """Action 0 wins in state 0 and action 1 in state 1, which a start or a gust seldom leads to."""

    states, actions, physical = 3, 2, False

    def __init__(self, first, winners=(0, 1)):
        self.first, self.winners = first, winners

    def seed(self, number):
        self.rare = int(random.Random(number).random() < 0.1)

    def reset(self):
        self.state = self.rare if self.first is None else self.first
        return self.state

    def step(self, action):
        if self.state == 2:
            self.state = self.rare
            return self.state
        return "goal" if action == self.winners[self.state] else "lost"


def greedy_actions(run):
    sender, receiver = run.tables
    return [int(receiver[row.argmax()].argmax()) for row in sender]


@pytest.mark.parametrize("first", [None, 2])
def test_a_rare_state_counts(first):
    earlier = lexibot.run("oneway", world=Gusty(first, winners=(0, 0)), trials=300)
    assert earlier.solved
    mute = lexibot.run(
        "oneway", world=Gusty(first), start_from=earlier.log, learning="off", trials=100
    )
    assert greedy_actions(mute)[:2] == [0, 0]
    assert not mute.solved
    met = next(step.trial for step in rows_of(mute.log, "exchanges") if step.state == 1)
    assert max(trial.efficiency for trial in rows_of(mute.log, "rounds")[met:]) <= 2 / 3
    assert lexibot.verify(mute.log).digest == mute.digest


def test_a_rare_state_can_be_mastered():
    run = lexibot.run("oneway", world=Gusty(None), trials=300)
    assert (greedy_actions(run)[:2], run.solved, run.efficiency) == ([0, 1], True, 1)


def test_only_the_best_policy_solves_the_slippery_lake():
    scorer = ExactScorer(prepare("oneway", {"world": "gym:FrozenLake-v1"}).world.odds)

    def score(changes):
        return scorer.score(lambda state: changes.get(state, (BEST[state],)), [1] + [0] * 15)

    assert score({}) == score({6: (0, 2), 5: (0, 1, 2, 3)}) == 1  # equally good, and a hole
    assert float(score({2: (0,)})) == pytest.approx(0.730 / 0.740, abs=0.002)
    assert score({2: (0, 3)}) <= score({2: (0,)})


@pytest.mark.parametrize("max_steps", [2, 7, 500])
def test_scores_are_those_of_trying_every_policy(max_steps):
    draw = np.random.default_rng(max_steps)
    for _ in range(5):
        chances = draw.dirichlet([0.2] * 6, (4, 2))
        moves = [list(zip([0, 1, 2, 3, LOST, GOAL], m, strict=True)) for m in chances.reshape(8, 6)]
        scorer = ExactScorer(Odds(2, moves, [0.9, 0.1, 0, 0], max_steps))
        wins, scores = [], []
        for policy in itertools.product((0, 1), repeat=4):
            where, won = np.array([0.9, 0.1, 0, 0]), 0
            for _ in range(max_steps):
                *where, _, arrived = where @ chances[range(4), policy]
                won += arrived
            wins.append(won)
            scores.append(float(scorer.score(lambda s, p=policy: (p[s],), [1, 0, 0, 0])))
        assert scores == pytest.approx(np.array(wins) / max(wins), abs=1e-6)


def test_a_slippery_run_is_scored_by_its_chance_of_the_goal():
    # Whatever the move, only a third of steps go right, and the rest bump into the map's edge.
    world = "gym:FrozenLake-v1,desc=['SFG'],max_episode_steps=6"
    run = lexibot.run("oneway", world=world, trials=60)
    with lexibot.RunLog(run.log) as log:
        assert log.experiment.world.odds.max_steps == 6
    efficiencies = [trial.efficiency for trial in rows_of(run.log, "rounds")]
    assert (efficiencies[0] < 1, run.solved) == (True, run.efficiency == 1)
    assert run.extras["capped"]
    assert lexibot.verify(run.log).digest == run.digest


def test_odds_that_a_move_belies_are_not_believed():
    environment = gymnasium.make("FrozenLake-v1", is_slippery=False, desc=["SF", "FG"]).unwrapped
    honest = environment.step
    environment.step = lambda action: honest(3 - action)
    environment.initial_state_distrib = np.array([0.9, 0.1, 0, 0])
    run = lexibot.run("oneway", world=environment, trials=100, max_steps=20)
    assert run.solved
