from pathlib import Path

import pytest

import lexibot
from lexibot.worlds.maps import read_map
from lexicore.endings import GOAL, LOST
from lexicore.fixed import ONE
from support.cli import refusal
from support.worlds import EXAMPLES, rows_of, written

MAP = "S.#\nH.G\n"


def read(text):
    return read_map(Path(written("map.txt", text)))


def test_floor_is_numbered_in_reading_order_and_walls_stop_a_step():
    world = read(MAP)
    assert world.moves == [0, LOST, 1, 0, 0, 2, 1, 1, LOST, 2, GOAL, 1]
    assert world.rewards == [0] * 10 + [ONE, 0]
    assert world.starts == [0]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffS.#\r\nH.G",
        "\n  s.#  \n\n  h.g\n\n",
        "SF#\nHFG\n",
        "#####\n#S ##\n#H G#\n",
        "S . #\nH . G\n",
        "S,.,#\nH,.,G\n",
        "S;.;#;\nH;.;G;\n",
        "S;.;#;;\n;;;;\nH;.;G;;\n",
        '"S",".","#"\n"H",".","G"\n',
        "S\t.\t#\nH\t.\tG\n",
    ],
)
def test_a_map_reads_the_same_however_it_was_typed(text):
    assert read(text) == read(MAP)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no start"),
        ("S..\n", "no goal"),
        ("S.\n.?G\n", "line 2: '\\?' is not one of"),
        ("S..\n.G\n", "line 2: this row has 2 cells and the first has 3"),
        ("S..#\n. .G\n", "line 2: a space may be floor or a gap"),
        ("S   G\n", "floor or a gap"),
        ("S #\nH G\n", "floor or a gap"),
        ("S  #\n    \n#  G\n", "floor or a gap"),
        ("S,,#\nH,.,G\n", "line 1"),
        ("S.#G\n", "no way leads to a goal"),
        ("S" + "." * 64 + "G", "65 cells of floor"),
        ("#" * 70_000, "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_map_is_refused_with_its_cause(text, cause):
    with pytest.raises(lexibot.BadInput, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--world absent.txt", "cannot read the map absent.txt"),
        ("--world chian", "must be chain, lewis, sensors"),
        ("--world maze.txt --states 4", "has its own states"),
        ("--actions 4", "for --world sensors"),
        ("--world sensors --states 4", "how many --states and --actions"),
    ],
)
def test_settings_that_do_not_fit_the_world_are_refused(options, cause):
    assert cause in refusal("run", "oneway", *options.split())


def test_a_maze_is_learned_and_its_log_needs_no_file():
    maze = written("maze.txt", (EXAMPLES / "maze.txt").read_text())
    run = lexibot.run("oneway", world=maze, trials=200)
    Path(maze).unlink()
    assert run.solved
    assert min(trial.exchanges for trial in rows_of(run.log, "rounds") if trial.successes) == 7
    assert lexibot.verify(run.log).digest == run.digest


def test_the_smallest_map_has_one_state():
    run = lexibot.run("oneway", world=written("map.txt", "SG"), trials=30)
    assert lexibot.verify(run.log).digest == run.digest


def test_lewis_pays_a_single_step_if_it_names_the_state():
    steps = rows_of(lexibot.run("oneway", world="lewis", states=3, trials=60).log, "exchanges")
    assert [step.trial for step in steps] == list(range(60))
    assert {step.state for step in steps} == {0, 1, 2}
    assert all(step.reward == ONE * (step.action == step.state) for step in steps)


@pytest.mark.slow
@pytest.mark.parametrize("world", [EXAMPLES / "maze.txt", "gym:FrozenLake-v1,is_slippery=false"])
def test_the_simulator_plays_the_run_that_robots_play(world):
    run = lexibot.run("oneway", world=world, seed=3, trials=300)
    simulated = lexibot.simulate("oneway", 1, world=world, seed=3, trials=300)
    for column in ("digest", "solved", "exchanges", "efficiency"):
        assert simulated[column][0] == getattr(run, column)
