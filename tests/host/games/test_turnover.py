"""Blank robots that replace the oldest on a clock."""

import numpy as np
import pytest

import lexibot


def play(**settings):
    return lexibot.run("lexicon", **{"rule": "aco"} | settings)


def verdict(run):
    with lexibot.RunLog(run.log) as log:
        return log.experiment.verdict(log.outcome)


def replacements(run):
    """The round before which each robot came, and its place, in a team that does not learn."""
    with lexibot.RunLog(run.log) as log:
        history = np.array([log.tables(rounds) for rounds in range(run.rounds + 1)])
    return np.argwhere((history[1:] != history[:-1]).any(axis=(2, 3))).tolist()


def test_the_oldest_robot_is_replaced_on_the_clock_but_never_a_committed_one():
    run = play(robots=4, committed=1, replace_every=3, max_rounds=15, learning="off")
    assert replacements(run) == [[3, 3], [6, 2], [9, 1], [12, 3]]


def test_a_run_goes_on_after_the_team_has_agreed_until_no_founder_is_left():
    plain, run = play(robots=3), play(robots=3, replace_every=150)
    assert run.rounds == 750
    assert (run.solved_at, run.agreed_at) == (plain.solved_at, plain.agreed_at)
    assert run.kept == (run.lexicon == plain.lexicon)
    assert 0.9 < run.understood < 1  # of a whole generation, with each newcomer's failures
    assert "replaced 4 robots on the clock" in verdict(run)


def test_a_language_that_nobody_learns_is_lost_with_half_of_the_team():
    agreed = play(robots=6, log="agreed.sqlite")
    settings = {"robots": 6, "start_from": agreed.log, "learning": "off", "replace_every": 4}
    assert [play(max_rounds=rounds, **settings).kept for rounds in (12, 13)] == [1, 0]
    late = play(max_rounds=40, **settings)
    assert (late.solved, late.kept) == (False, 0)
    assert "did not survive" in verdict(late)


def test_a_team_that_never_agreed_had_no_language_to_keep():
    run = play(replace_every=1, max_rounds=5, learning="off")
    assert (run.solved, run.kept) == (False, None)
    assert "never agreed" in verdict(run)


def test_a_cap_that_comes_before_the_clock_gets_a_notice():
    with pytest.warns(lexibot.Notice, match="before the clock replaces any robot"):
        play(replace_every=5, max_rounds=5)


@pytest.mark.parametrize(("robots", "every"), [(20, 1), (10, 2), (5, 4)])
def test_the_default_rule_keeps_its_language_when_a_twentieth_is_replaced_each_round(robots, every):
    runs = lexibot.simulate("lexicon", 200, robots=robots, replace_every=every)
    assert runs["kept"].tolist().count(1) >= 198


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{"feedback": "pointing"}, {"meanings": 16}, {"signals": 8}])
def test_the_default_rule_keeps_other_languages_too(settings):
    runs = lexibot.simulate("lexicon", 200, robots=20, replace_every=1, **settings)
    assert runs["kept"].tolist().count(1) >= 198


@pytest.mark.slow
def test_ten_robots_that_point_do_not_come_to_obey_their_newcomers():
    runs = lexibot.simulate("lexicon", 200, robots=10, replace_every=2, feedback="pointing")
    assert runs["kept"].tolist().count(1) >= 190
