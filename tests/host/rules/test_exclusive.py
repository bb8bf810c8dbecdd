"""What docs/rules.md claims for the default rules, on seeds that they were not tuned on."""

from itertools import product
from statistics import geometric_mean

import pytest

import lexibot

SEED = 500_000_000


def simulate(game, runs, **settings):
    return lexibot.simulate(game, runs, seed=SEED, **settings)


def test_a_small_team_needs_half_the_exchanges_of_aco():
    ours, aco = simulate("lexicon", 600), simulate("lexicon", 600, rule="aco")
    assert ours.success_rate == 1
    assert 2 * ours.median_solved_at <= aco.median_solved_at


def test_no_lexicon_is_favoured():
    words = [lexibot.run("lexicon", robots=2, seed=seed).tables[0].argmax(1) for seed in range(48)]
    for meaning, signal in product(range(4), repeat=2):
        assert 3 <= sum(word[meaning] == signal for word in words) <= 23


def test_the_default_team_agrees_under_noise():
    assert simulate("lexicon", 2000, noise=0.05).success_rate == 1


def test_the_chain_of_8():
    simulation = simulate("oneway", 300)
    assert simulation.success_rate == 1
    assert simulation.median_solved_at <= 1.25 * 72


@pytest.mark.slow
def test_the_papers_cells():
    ratios = []
    for robots, meanings in product((5, 10), range(2, 8)):
        ours = simulate("lexicon", 600, robots=robots, meanings=meanings)
        aco = simulate("lexicon", 600, robots=robots, meanings=meanings, rule="aco")
        assert ours.success_rate == 1
        ratios.append(aco.median_solved_at / ours.median_solved_at)
    assert geometric_mean(ratios) >= 2


@pytest.mark.slow
@pytest.mark.parametrize(("meanings", "signals"), [(9, 9), (21, 21), (32, 32), (9, 10), (14, 64)])
def test_teams_of_2_to_50(meanings, signals):
    for robots, runs in {2: 1000, 3: 1000, 4: 3000, 5: 500, 13: 200, 27: 100, 50: 100}.items():
        simulation = simulate("lexicon", runs, robots=robots, meanings=meanings, signals=signals)
        assert simulation.success_rate >= 0.99, robots


@pytest.mark.slow
def test_pointing():
    simulation = simulate("lexicon", 10_000, robots=10, meanings=7, feedback="pointing")
    assert simulation.success_rate == 1
    assert simulation.median_solved_at <= 350


@pytest.mark.slow
@pytest.mark.parametrize(("meanings", "signals"), [(4, 4), (7, 7), (21, 21), (9, 10), (14, 64)])
@pytest.mark.parametrize("robots", [5, 13])
def test_a_newcomer_learns_the_language_and_the_others_keep_it(robots, meanings, signals):
    simulation = simulate(
        "lexicon", 1000, robots=robots, meanings=meanings, signals=signals, newcomers=1
    )
    assert simulation["kept"].mean() >= 0.99


@pytest.mark.slow
@pytest.mark.parametrize(("states", "signals"), [(16, 16), (32, 32), (8, 9), (21, 64)])
def test_longer_chains_and_spare_signals(states, signals):
    assert simulate("oneway", 200, states=states, signals=signals).success_rate >= 0.99
