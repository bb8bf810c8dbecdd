import sys

import gymnasium
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.spaces import Discrete
from gymnasium.wrappers import RecordEpisodeStatistics, TransformAction, TransformReward

import lexibot
from lexibot.inputs.prepare import prepare
from lexibot.worlds import LiveWorldSpec, TableWorldSpec
from lexicore.endings import GOAL, LOST
from lexicore.fixed import ONE
from support.worlds import endings, fault_kinds, rows_of, written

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
    assert isinstance(world_of(wrapped), LiveWorldSpec)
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
    assert isinstance(world_of(mirrored), LiveWorldSpec)
    assert isinstance(world_of(Windy(is_slippery=False)), LiveWorldSpec)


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
        (f"{LAKE},is_slippery=true", "is_slippery is given twice"),
        (f"{LAKE};map_name=8x8", "part arguments with commas"),
        (f"{LAKE},reward_schedule=(1,0", "cannot read"),
        ("gym:FrozenLake-v1,is_slippery=no", "write true, false"),
        ("gym:no_such_module:Lake-v0", "No module named"),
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


class Corridor(gymnasium.Env):
    """Cells 1 to 5 and moves -1 to 1. Each step pays `step`, and reaching cell 5 pays `prize`."""

    physical = False

    def __init__(self, listed=True, step=0.0, prize=1.0, info=None):
        self.observation_space, self.action_space = Discrete(5, start=1), Discrete(3, start=-1)
        self.pays, self.info = (step, prize), info or {}
        if listed:
            self.P = {c: {m: [(1, *self.after(c, m))] for m in (-1, 0, 1)} for c in range(1, 5)}

    def after(self, cell, move):
        cell = max(1, cell + move)
        return cell, self.pays[cell == 5], cell == 5

    def reset(self, *, seed=None, options=None):
        self.cell = 1
        return self.cell, {}

    def step(self, move):
        assert self.action_space.contains(move)
        self.cell, paid, ended = self.after(self.cell, move)
        return self.cell, paid, ended, False, self.info


def test_spaces_may_start_anywhere():
    listed, unlisted, tabled = Corridor(), Corridor(listed=False), Corridor()
    tabled.initial_state_distrib = [1, 0, 0, 0, 0]
    assert isinstance(world_of(tabled), TableWorldSpec)
    runs = [lexibot.run("oneway", world=world, trials=60) for world in (listed, unlisted, tabled)]
    assert all(run.solved for run in runs)
    assert len({run.digest for run in runs}) == 1


@pytest.mark.parametrize("listing", [0.5, {1: {0: []}}, [[[0.5, 0.5]]], {1: {-1: [(1, 9, 0, 0)]}}])
def test_a_p_that_lists_no_moves_is_not_used(listing):
    corridor = Corridor()
    corridor.P = listing
    assert lexibot.run("oneway", world=corridor, trials=60).solved


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("reward_schedule=(20,-10,-1)", {"reward_schedule": (20, -10, -1)}),
        ("desc=['SF', 'HG'], map_name=None,", {"desc": ["SF", "HG"]}),
        ("map_name='8x8'", {"map_name": "8x8"}),
    ],
)
def test_arguments_may_be_python_literals(text, arguments):
    assert world_of(f"{LAKE},{text}") == world_of(lake(**arguments))


def test_an_argument_may_be_a_fraction():
    halves, quarters = (world_of(f"gym:FrozenLake-v1,success_rate={x}") for x in ("1.0/2.0", "1/4"))
    assert halves.odds == world_of("gym:FrozenLake-v1,success_rate=0.5").odds != quarters.odds


def test_a_module_in_the_current_folder_may_register_the_environment(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    entry = "gymnasium.envs.toy_text:FrozenLakeEnv"
    written("ponds.py", f"import gymnasium\ngymnasium.register('lab/Pond-v0', '{entry}')")
    assert world_of("gym:ponds:lab/Pond-v0,is_slippery=false") == world_of(LAKE)


@pytest.mark.parametrize("schedule", [(20, -10, -1), (-1, -100, -1), (0, -5, -1), (0, -1, 0)])
def test_the_goal_is_the_same_under_any_schedule_of_rewards(schedule):
    assert world_of(lake(reward_schedule=schedule)).moves == world_of(LAKE).moves


def test_holes_that_pay_as_the_goal_does_are_pointed_out():
    with pytest.warns(lexibot.Notice, match="each of the environment's 5 endings"):
        world_of(lake(reward_schedule=(-1, -1, -1)))


class Hundredths(gymnasium.Wrapper):
    def step(self, action):
        state, reward, *rest = self.env.step(action)
        return state, reward / 100, *rest


@pytest.mark.parametrize(
    "wrap",
    [Hundredths, RecordEpisodeStatistics, lambda env: TransformReward(env, lambda r: r / 100)],
)
def test_a_wrapped_world_of_costs_plays_as_the_plain_one(wrap):
    wrapped = lexibot.run("oneway", world=wrap(gymnasium.make("CliffWalking-v1")), trials=3)
    assert endings(wrapped.log) == ["goal"] * 3
    plain = lexibot.run("oneway", world="gym:CliffWalking-v1", trials=3)
    assert (wrapped.digest, wrapped.solved) == (plain.digest, plain.solved)


@pytest.mark.parametrize("shift", [lambda r: (r + 1) / 2, lambda r: r - 1])
def test_shifted_rewards_do_not_move_the_goal(shift):
    world = TransformReward(lake(desc=["SH", "FG"]), shift)
    run = lexibot.run("oneway", world=world, trials=30, learning="off")
    last = {step.trial: step.state for step in rows_of(run.log, "exchanges")}
    assert endings(run.log) == [{0: "lost", 2: "goal"}[state] for state in last.values()]
    assert len(set(last.values())) == 2


def test_an_ending_that_may_be_the_goal_is_not_called_lost_in_silence(recwarn):
    costs = {"listed": False, "step": -0.01, "prize": -0.01}
    told = lexibot.run("oneway", world=Corridor(**costs, info={"is_success": True}), trials=3)
    assert (endings(told.log), len(recwarn)) == (["goal"] * 3, 0)
    with pytest.warns(lexibot.Notice, match="counts as lost.*is_success"):
        lexibot.run("oneway", world=Corridor(**costs), trials=3)


@pytest.mark.parametrize(
    "report", [(1, 0, False, {}), (1, None, False, False, {}), ("a", 0, 0, 0, {})]
)
def test_a_step_that_breaks_the_interface_is_named(report):
    corridor = Corridor(listed=False)
    corridor.step = lambda move: report
    with pytest.raises(lexibot.LexibotError, match=r"environment's step\(-?\d\) failed"):
        lexibot.run("oneway", world=corridor)
