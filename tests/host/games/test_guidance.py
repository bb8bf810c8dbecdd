from array import array
from pathlib import Path

import pytest
from msgspec.structs import replace

import lexibot
from lexibot.games.guidance import Guidance
from lexibot.inputs.prepare import prepare
from lexibot.runlog.tallies import read_standing
from lexibot.sweeps.cells import results_key
from lexibot.worlds.maps import read_map
from lexicore.endings import GOAL

LAKE = "gym:FrozenLake-v1,is_slippery=false"
LEFT, RIGHT = 0, 2


def table(columns, *best):
    return array("h", [column in row for row in best for column in range(columns)])


@pytest.mark.parametrize("rule", ["exclusive", "q", "urns"])
@pytest.mark.parametrize("world", ["chain", LAKE])
def test_the_advice_helps_as_often_as_the_game_scored(world, rule):
    with lexibot.RunLog(lexibot.run("oneway", world=world, rule=rule, trials=25).log) as log:
        guidance = Guidance(log.experiment.world, ())
        for played in log.rounds():
            helps = [each.helps for each in guidance.advice(log.cells_after(played.round + 1))]
            assert sum(helps) / len(helps) == pytest.approx(played.efficiency)


def test_a_solved_lake_has_no_dispute_and_no_word_for_a_hole():
    run = lexibot.run("oneway", world=LAKE, trials=150)
    with lexibot.RunLog(run.log) as log:
        entries, _, disagreements = log.experiment.account(read_standing(log), 10)
    assert run.solved
    assert disagreements == []
    assert [name for name, *_ in entries] == [
        f"state {s}" for s in range(15) if s not in (5, 7, 11, 12)
    ]


def test_a_sender_that_is_torn_between_signals_which_mean_nothing_is_undecided():
    Path("map.txt").write_text("S..G")
    experiment = prepare("oneway", {"world": "map.txt", "signals": 4})
    tables = [table(4, [0, 1], [2, 3], [0]), table(4, [RIGHT], [RIGHT], [], [])]
    assert experiment.language(tables) == [[0, -1, 0], [RIGHT, -1, RIGHT]]
    entries, _, disputes = Guidance(experiment.world, ()).account(tables, solved=False)
    assert [signal for _, signal, *_ in entries] == ["signal 0 or 1", "undecided", "signal 0"]
    assert disputes == ["The sender is undecided in state 1."]


def test_a_map_or_labels_make_no_other_experiment():
    """A study or a sweep that was stored without them goes on."""
    Path("map.txt").write_text("S.G")
    Path("net.txt").write_text("ada bo\nbo cy")
    maze, team = (
        prepare("oneway", {"world": "map.txt"}),
        prepare("lexicon", {"topology": "net.txt"}),
    )
    for shown, bare in [
        (maze, replace(maze, world=replace(maze.world, plan=None))),
        (team, replace(team, labels=[])),
    ]:
        assert shown != bare == shown.unlabelled()
        assert results_key(shown, "virtual") == results_key(bare, "virtual")
    assert team.called(["robot-0", "bo", "pico"]) == ["ada", "bo", "cy (pico)"]


def test_the_cliffs_map_agrees_with_its_moves():
    world = prepare("oneway", {"world": "gym:CliffWalking-v1"}).world
    plan = world.plan
    for state in Guidance(world, ()).states:
        for action in range(4):
            ahead = plan.ahead(state, action)
            ends = {"#": state, "C": world.starts[0], "G": GOAL}
            expected = ends[mark] if (mark := plan.mark(ahead)) in ends else plan.cells.index(ahead)
            assert world.moves[4 * state + action] == expected


def test_a_failure_is_named_with_its_moves_and_only_sent_signals_are_homonyms():
    Path("map.txt").write_text("S.#\nH.#\n..G")
    sent = [(0, 0), (1, 0), (2, 3), (3, 1)]
    tables = table(4, [0], [0], [1], [1], [1, 2]), table(4, [RIGHT], [LEFT], [RIGHT], [])
    entries, _, disagreements = Guidance(read_map(Path("map.txt")), sent).account(tables, False)
    assert entries[1] == ["state 1", "signal 0", "right", "no nearer to the goal"]
    assert entries[4][1:3] == ["signal 1 or 2", "left or right"]
    assert entries[4][3].startswith("off the path, never visited")
    assert disagreements == [
        "In state 1 the sender would send signal 0, which the receiver takes for right;"
        " the way to the goal is down.",
        "In state 3 the sender would send signal 1, which the receiver takes for left;"
        " the way to the goal is right.",
        "Signal 0 is a homonym: the sender uses it in states 0 and 1.",
    ]
