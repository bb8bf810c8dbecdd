import gymnasium
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.wrappers import TransformAction, TransformReward

import lexibot
from lexibot.inputs.prepare import prepare
from lexibot.worlds import OutsideWorld, TableWorldSpec
from lexicore.endings import GOAL, LOST
from lexicore.fixed import ONE
from support.worlds import endings, fault_kinds, rows_of

LAKE = "gym:FrozenLake-v1,is_slippery=false"


def lake(**arguments):
    return gymnasium.make("FrozenLake-v1", is_slippery=False, **arguments)


def world_of(world):
    return prepare("oneway", {"world": world}).world


def test_a_blind_receiver_learns_frozen_lake():
    run = lexibot.run("oneway", world=LAKE)
    assert run.solved
    sender, receiver = run.tables
    environment = lake()
    state, _ = environment.reset()
    ended = truncated = False
    while not (ended or truncated):
        state, reward, ended, truncated, _ = environment.step(
            receiver[sender[state].argmax()].argmax()
        )
    assert reward == 1


def test_a_hole_ends_the_trial_with_a_target_of_zero():
    world = 'gym:FrozenLake-v1,is_slippery=false,desc=["SH","FG"]'
    run = lexibot.run("oneway", world=world, rule="q", alpha=1, trials=40)
    assert "lost" in endings(run.log)
    with lexibot.RunLog(run.log) as log:
        trial = endings(run.log).index("lost")
        fall = [step for step in log.exchanges() if step.trial == trial][-1]
        sender, receiver = log.tables(trial + 1)
    assert fall.reward == sender[fall.state, fall.signal] == receiver[fall.heard, fall.action] == 0


def test_the_table_plays_as_the_environment_itself_does():
    wrapped = TransformReward(lake(max_episode_steps=7), lambda reward: reward)
    assert isinstance(world_of(wrapped), OutsideWorld)
    live = lexibot.run("oneway", world=wrapped, trials=100)
    table = lexibot.run("oneway", world=f"{LAKE},max_episode_steps=7", trials=100)
    assert (live.digest, live.extras) == (table.digest, table.extras)
    assert endings(live.log) == endings(table.log)
    assert "capped" in endings(live.log)
    lexibot.verify(live.log)


def test_an_object_and_any_spelling_of_its_arguments_give_one_table():
    expected = world_of(lake(map_name="8x8"))
    assert isinstance(expected, TableWorldSpec)
    assert world_of("gym:FrozenLake-v1, is_slippery = False, map_name=8x8") == expected
    assert expected.build().chances() == 64 - 10 - 1  # without the holes and the goal


def test_transitions_are_not_believed_once_something_alters_them():
    class Windy(FrozenLakeEnv):
        def step(self, action):
            return super().step(0)

    mirrored = TransformAction(lake(), lambda action: 3 - action, None)
    assert isinstance(world_of(mirrored), OutsideWorld)
    assert isinstance(world_of(Windy(is_slippery=False)), OutsideWorld)


def test_in_a_world_of_costs_they_are_scaled_and_the_goal_pays():
    world = world_of("gym:CliffWalking-v1")
    steps = set(zip(world.moves, world.rewards, strict=True))
    assert {(GOAL, ONE), (24, round(-ONE / 100)), (36, -ONE)} <= steps
    assert {reward for move, reward in steps if move == LOST} == {0}  # only the unreachable cliff
    assert lexibot.run("oneway", world="gym:CliffWalking-v1", trials=100).solved


def test_a_slippery_lake_resumes_to_the_undisturbed_run():
    class Stopper(lexibot.Watcher):
        def exchanged(self, exchange):
            if exchange.trial >= 20 and exchange.step == 1:
                raise KeyboardInterrupt

    settings = {"world": "gym:FrozenLake-v1", "trials": 40, "seed": 5}
    with pytest.raises(KeyboardInterrupt):
        lexibot.run("oneway", log="cut.sqlite", watcher=Stopper(), **settings)
    resumed, whole = lexibot.resume("cut.sqlite"), lexibot.run("oneway", **settings)
    assert resumed.digest == whole.digest == lexibot.verify(resumed.log).digest
    assert fault_kinds(resumed.log) == ["resumed"]
    assert len(rows_of(resumed.log, "exchanges")) == whole.exchanges


@pytest.mark.parametrize(
    ("world", "cause"),
    [
        ("gym:FrozenLak-v1", "Did you mean: `FrozenLake`"),
        ("gym:FrozenLake-v1,slippery=false", "unexpected keyword argument 'slippery'"),
        ("gym:FrozenLake-v1?is_slippery=false", "arguments follow commas"),
        ("gym:CartPole-v1", "states are a Box"),
        ("gym:Taxi", "2 to 64 states, and the world has 500"),
        (f'{LAKE},desc=["SH","HG"]', "no way leads to a goal"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*latest versioned environment")
def test_an_unfit_environment_is_refused_with_the_cause(world, cause):
    with pytest.raises(lexibot.BadInput, match=cause):
        world_of(world)


def test_a_reward_beyond_the_tables_range_stops_the_run():
    with pytest.raises(lexibot.LexibotError, match="paid -5"):
        lexibot.run("oneway", world=TransformReward(lake(), lambda reward: -5))
