"""The field's standard rules, against their definitions and other people's figures."""

import random
from statistics import fmean, stdev

import pytest

import lexibot
from lexibot.rules.spec import built_in
from lexicore.fixed import NONE, ONE

NAMING = {"rule": "naming", "meanings": 1, "random_pairs": 1, "patience": 1, "max_rounds": 100_000}
LEWIS = {"world": "lewis", "states": 3, "trials": 150}
CASES = [
    ("lexicon", {**NAMING, "robots": 4}),
    ("lexicon", {"rule": "naming", "robots": 3, "signals": 8, "feedback": "pointing"}),
    ("lexicon", {"rule": "urns", "robots": 3, "max_rounds": 8}),
    ("lexicon", {"rule": "win-stay", "robots": 3, "max_rounds": 8}),
    ("oneway", {"rule": "urns", **LEWIS}),
    ("oneway", {"rule": "win-stay", **LEWIS}),
]


def started(game, rule, rows, columns):
    agent = built_in(game)[rule](rows, columns)
    agent.start(0, 0)
    return agent


@pytest.mark.parametrize(("game", "settings"), CASES)
def test_micropython_plays_the_same_run(game, settings):
    virtual = lexibot.run(game, **settings)
    assert lexibot.run(game, on="micropython", **settings).digest == virtual.digest


def test_urns_draw_in_proportion_and_show_their_shares():
    learner = started("oneway", "urns", 2, 3)
    for reward in (ONE, 0, ONE, -ONE, ONE):
        learner.learn(1, 2, reward, NONE)
    assert learner.urns.balls.tolist() == [1, 1, 1, 1, 1, 4]
    assert learner.table.cells.tolist() == [ONE // 3] * 3 + [ONE // 6, ONE // 6, ONE * 4 // 6]
    draws = [learner.choose(1) for _ in range(6000)]
    assert [draws.count(choice) for choice in range(3)] == pytest.approx(
        [1000, 1000, 4000], abs=120
    )


def test_urns_count_beyond_a_table_entry():
    learner = started("oneway", "urns", 2, 2)
    learner.urns.balls[0], learner.urns.balls[1] = 2_999_999, 1_000_000
    learner.learn(0, 0, ONE, NONE)
    assert learner.table.cells[:2].tolist() == pytest.approx([ONE * 0.75, ONE * 0.25], abs=3)


def test_win_stay_keeps_a_success_through_failures():
    player = started("lexicon", "win-stay", 3, 3)
    assert {player.choose_signal(1) for _ in range(50)} == {0, 1, 2}
    player.spoke(1, 2, True)
    player.spoke(1, 2, False)
    player.heard(1, 2, False)
    assert {(player.choose_signal(1), player.choose_meaning(2)) for _ in range(50)} == {(2, 1)}


def test_a_naming_listener_collects_words_until_one_succeeds():
    player = started("lexicon", "naming", 1, 4)
    assert [player.listen(signal) for signal in (1, 3, 1)] == [NONE, NONE, 0]
    assert player.table.cells.tolist() == [0, ONE, 0, ONE]
    player.after_listening(True, NONE)
    assert player.table.cells.tolist() == [0, ONE, 0, 0]


def textbook_naming_game(agents, rng):
    """Exchanges to consensus, with sets, and 64 words to invent from."""
    known = [set() for _ in range(agents)]
    exchanges = 0
    while not all(len(words) == 1 and words == known[0] for words in known):
        speaker, listener = rng.sample(known, 2)
        word = rng.choice(sorted(speaker) or range(64))
        if word in listener:
            speaker.clear()
            listener.clear()
        speaker.add(word)
        listener.add(word)
        exchanges += 1
    return exchanges


@pytest.mark.slow
@pytest.mark.parametrize(("robots", "published"), [(5, 21.4), (10, 86.4)])
def test_the_naming_game_takes_as_long_as_published(robots, published):
    ours = lexibot.simulate("lexicon", 20_000, robots=robots, **NAMING)
    assert ours.success_rate == 1
    assert ours["digest"][0] == lexibot.run("lexicon", robots=robots, **NAMING).digest
    mean = ours["agreed_at"].mean()
    # The published means come without an error; an independent run of their game is 1.5% off.
    own_error = ours["agreed_at"].std() / 20_000**0.5
    assert abs(mean - published) < 0.015 * published + 3 * own_error
    rng = random.Random(0)
    textbook = [textbook_naming_game(robots, rng) for _ in range(4000)]
    assert abs(mean - fmean(textbook)) < 3.3 * stdev(textbook) / 4000**0.5


@pytest.mark.slow
def test_a_committed_minority_takes_over_above_a_tenth():
    settings = {**NAMING, "robots": 100, "random_pairs": 100, "max_rounds": 300}
    assert lexibot.run("lexicon", log="agreed.sqlite", **settings).solved
    small, large = (
        lexibot.simulate("lexicon", 40, start_from="agreed.sqlite", committed=n, **settings)
        for n in (5, 15)
    )
    assert small.success_rate < 0.1
    assert large.success_rate == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("states", "level", "reference", "runs"), [(3, 0.8, 0.099, 120), (8, 0.9, 0.615, 60)]
)
def test_urns_get_stuck_as_often_as_in_floating_point(states, level, reference, runs):
    settings = {"rule": "urns", "world": "lewis", "states": states}
    goals = lexibot.simulate("oneway", runs, trials=10**6, **settings)["goals"]
    error = (reference * (1 - reference) * (1 / runs + 1 / 1000)) ** 0.5
    assert abs((goals < level * 10**6).mean() - reference) < 3 * error
    (digest,) = lexibot.simulate("oneway", 1, trials=300, **settings)["digest"]
    assert lexibot.run("oneway", trials=300, **settings).digest == digest
