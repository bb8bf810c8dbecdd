"""Meanings and states that come up unequally often."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import lexibot
from lexibot.inputs.grid import Grid
from lexibot.inputs.prepare import prepare


def shares_of(column, run):
    with lexibot.RunLog(run.log) as log:
        counts = Counter(getattr(row, column) for row in log.exchanges())
    return [counts[value] / run.exchanges for value in range(len(counts))]


@pytest.mark.parametrize("feedback", ["outcome", "pointing"])
def test_meanings_come_up_as_their_priors_say(feedback):
    settings = {"feedback": feedback, "learning": "off", "max_rounds": 60}
    run = lexibot.run("lexicon", rule="aco", priors="7,1,2", **settings)
    assert run.exchanges == 60 * 10 * 3
    assert shares_of("meaning", run) == pytest.approx([0.7, 0.1, 0.2], abs=0.035)


def test_the_states_of_lewis_come_up_as_their_priors_say():
    run = lexibot.run("oneway", rule="urns", world="lewis", priors=[0.15, 0.85], trials=800)
    assert shares_of("state", run) == pytest.approx([0.15, 0.85], abs=0.04)


@pytest.mark.parametrize("given", ["0.9,0.1", " .9, .10,", "[0.9, 0.1]", np.array([0.9, 0.1])])
def test_priors_are_spelled_in_one_way_and_set_the_size(given):
    settings = prepare("lexicon", {"priors": given}).settings
    assert (settings.priors, settings.meanings) == ("0.9,0.1", 2)


@pytest.mark.parametrize(
    ("game", "settings", "cause"),
    [
        *(("lexicon", {"priors": bad}, "numbers above 0") for bad in ("1,0", "nan,1", "a,b", 0.5)),
        ("lexicon", {"priors": "0,9,0,1"}, "as in 0.9,0.1"),
        ("lexicon", {"priors": "0.9,0.2"}, "add up to 1.1"),
        ("lexicon", {"priors": "1e9,1"}, "at most 1,000,000 times"),
        ("lexicon", {"priors": "9,1", "meanings": 4}, "2 priors and 4 meanings"),
        ("lexicon", {"priors": "9,1", "world": "sensors"}, "sensors"),
        ("oneway", {"priors": "9,1"}, "--world lewis"),
        ("oneway", {"priors": "9,1", "world": "lewis", "states": 3}, "2 priors and 3 states"),
    ],
)
def test_priors_that_cannot_be_meant_are_refused(game, settings, cause):
    with pytest.raises(lexibot.BadInput, match=cause):
        prepare(game, settings)


def test_numbers_are_one_value_and_lists_of_them_an_axis():
    Path("one.toml").write_text('game = "lexicon"\npriors = [0.33, 0.33, 0.33]')
    assert prepare("one.toml", {}).settings.meanings == 3
    grid = Grid.of("oneway", {"world": ["chain", "lewis"], "priors": [[1, 1], "9,1"]})
    assert [cell.get("priors") for cell in grid.cells()] == [None, "1,1", "9,1"]


def test_a_rare_meaning_gets_more_rounds():
    assert prepare("lexicon", {"priors": "9,1"}).settings.max_rounds == 5 * 170 + 30


@pytest.mark.slow
@pytest.mark.parametrize(
    ("likelier", "pooling"), [(0.5, 0.002), (0.7, 0.126), (0.8, 0.26), (0.9, 0.485)]
)
def test_urns_pool_as_often_as_in_floating_point(likelier, pooling):
    """The reference is an independent simulation, of 2,000 runs each."""
    settings = {"rule": "urns", "world": "lewis", "trials": 100_000}
    runs = lexibot.simulate("oneway", 400, priors=[likelier, 1 - likelier], **settings)
    error = np.sqrt(pooling * (1 - pooling) * (1 / 400 + 1 / 2000))
    assert 1 - runs.success_rate == pytest.approx(pooling, abs=3 * error)


@pytest.mark.slow
@pytest.mark.parametrize("feedback", ["outcome", "pointing"])
@pytest.mark.parametrize("robots", [2, 5, 20])
@pytest.mark.parametrize("priors", ["10,1,1,1", "10,10,10,1", "10,7,4,1"])
def test_the_default_rule_solves_priors_of_ten_to_one(priors, robots, feedback):
    runs = lexibot.simulate("lexicon", 1000, priors=priors, robots=robots, feedback=feedback)
    assert runs.success_rate >= 0.99


@pytest.mark.slow
@pytest.mark.parametrize("robots", [2, 10, 20])
def test_the_default_rule_solves_one_common_meaning_among_many_rare_ones(robots):
    runs = lexibot.simulate("lexicon", 500, priors=[10] + [1] * 7, robots=robots)
    assert runs.success_rate >= 0.99
