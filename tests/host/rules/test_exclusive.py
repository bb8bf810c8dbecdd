"""What the default rules must achieve, on seeds that they were not tuned on."""

from functools import cache
from itertools import pairwise, product
from math import inf
from pathlib import Path
from statistics import geometric_mean

import networkx
import numpy as np
import pytest

import lexibot
from lexibot.inputs.prepare import prepare
from support.worlds import EXAMPLES, rows_of

SEED = 500_000_000
slow = pytest.mark.slow


def simulate(game, runs, **settings):
    return lexibot.simulate(game, runs, seed=SEED, **settings)


def median(simulation):
    """Of `solved_at` over all runs, with an unsolved run as the longest."""
    return np.median(np.where(simulation["solved"], simulation["solved_at"], inf))


def falling_short(cells, *missed):
    """The cells, with those marked in which the rule is known to miss its target."""
    mark = pytest.mark.xfail(reason="see docs/rules.md", raises=AssertionError, strict=True)
    return [pytest.param(cell, marks=[mark] if cell in missed else []) for cell in cells]


def gain_over_aco(runs, **settings):
    """How many times fewer exchanges the default needs, in a cell that it must solve."""
    ours = simulate("lexicon", runs, **settings)
    assert ours.success_rate >= 0.99, settings
    aco = simulate("lexicon", runs, rule="aco", **settings)
    assert median(ours) <= 1.25 * median(aco), settings
    return median(aco) / median(ours)


def test_a_small_team_needs_half_the_exchanges_of_aco():
    assert gain_over_aco(600) >= 2


def test_no_lexicon_is_favoured():
    words = [lexibot.run("lexicon", robots=2, seed=seed).tables[0].argmax(1) for seed in range(48)]
    for meaning, signal in product(range(4), repeat=2):
        assert 3 <= sum(word[meaning] == signal for word in words) <= 23


def test_a_speaker_does_not_answer_every_meaning_with_the_signal_that_just_failed():
    for seed in range(60):
        rows = rows_of(lexibot.run("lexicon", robots=2, meanings=4, seed=seed), "exchanges")
        for start in range(0, len(rows), 4):
            act = rows[start : start + 4]
            repeats = [a.guess != a.meaning and a.signal == b.signal for a, b in pairwise(act)]
            assert not all(repeats), seed


def test_with_too_few_signals_most_of_them_come_into_use():
    run = lexibot.run("lexicon", robots=2, meanings=5, signals=3, max_rounds=60)
    assert not run.solved
    assert run.efficiency >= 0.4


@pytest.mark.parametrize("feedback", ["outcome", "pointing"])
def test_a_language_that_another_rule_made_is_kept(feedback):
    first = lexibot.run("lexicon", rule="aco", seed=3)
    second = lexibot.run("lexicon", start_from=first.log, feedback=feedback, noise=0.1)
    assert first.solved
    assert [t.argmax(1).tolist() for t in second.tables] == [
        t.argmax(1).tolist() for t in first.tables
    ]


@pytest.mark.parametrize("noise", [0.05, 0.2])
def test_the_default_team_agrees_under_noise(noise):
    assert simulate("lexicon", 2000, noise=noise).success_rate == 1


@slow
def test_the_papers_cells():
    cells = product((5, 10), range(2, 8))
    assert geometric_mean(gain_over_aco(3000, robots=r, meanings=m) for r, m in cells) >= 2.1


RUNS_OF_TEAM = {2: 300, 3: 300, 10: 100, 50: 100}
NOISY_CELLS = list(product(RUNS_OF_TEAM, (2, 4, 7, 16), (0.05, 0.15, 0.3)))


@cache
def under_noise(rule, robots, meanings, noise):
    settings = {"rule": rule, "robots": robots, "meanings": meanings, "noise": noise}
    return simulate("lexicon", RUNS_OF_TEAM[robots], **settings)


@slow
@pytest.mark.parametrize("cell", NOISY_CELLS, ids=str)
def test_a_team_agrees_under_noise(cell):
    assert under_noise("exclusive", *cell).success_rate >= 0.99


@slow
@pytest.mark.parametrize("cell", NOISY_CELLS, ids=str)
def test_no_noisy_cell_is_much_slower_than_by_aco(cell):
    assert median(under_noise("exclusive", *cell)) <= 1.25 * median(under_noise("aco", *cell))


@slow
def test_half_the_exchanges_of_aco_under_noise():
    gains = [
        median(under_noise("aco", *cell)) / median(under_noise("exclusive", *cell))
        for cell in NOISY_CELLS
    ]
    assert 2 <= geometric_mean(gains) < inf


@slow
@pytest.mark.parametrize(("robots", "meanings"), list(product((2, 5, 10), (4, 7))))
def test_a_language_lasts(robots, meanings):
    team = {"robots": robots, "meanings": meanings}
    assert simulate("lexicon", 200, noise=0.1, patience=30, **team).success_rate >= 0.95


CONDITIONS = {
    "plain": {},
    "spare signals": {"signals": 8},
    "pointing": {"feedback": "pointing"},
    "noise": {"noise": 0.1},
}
NETWORKS = list(product(("ring", "grid", "small world", "star"), (9, 25), CONDITIONS))


@cache
def on_network(topology, robots, condition, **settings):
    if topology == "small world":
        topology = networkx.connected_watts_strogatz_graph(robots, 4, 0.2, seed=SEED)
    settings |= CONDITIONS[condition]
    return simulate("lexicon", 300, topology=topology, robots=robots, **settings)


@slow
@pytest.mark.parametrize("cell", NETWORKS, ids=str)
def test_a_network_agrees_under_the_default_cap(cell):
    assert on_network(*cell).success_rate >= 0.99


@slow
@pytest.mark.parametrize("cell", NETWORKS, ids=str)
def test_no_network_is_much_slower_than_by_aco(cell):
    ours = on_network(*cell)
    # aco often never agrees here. A run that outlasts all of ours need not be played out.
    aco = on_network(*cell, rule="aco", max_rounds=int(ours["rounds"].max()))
    assert median(ours) <= 1.25 * median(aco)


@slow
@pytest.mark.parametrize(
    ("topology", "robots", "most"), [("ring", 20, 35_000), ("grid", 25, 16_000)]
)
def test_large_networks(topology, robots, most):
    simulation = simulate("lexicon", 300, topology=topology, robots=robots, meanings=7)
    assert simulation.success_rate >= 0.99
    assert median(simulation) <= most


@slow
@pytest.mark.parametrize("topology", ["ring", "grid"])
@pytest.mark.parametrize(("meanings", "signals"), [(2, 4), (7, 14), (11, 11), (16, 16)])
def test_a_network_neither_freezes_nor_keeps_changing(topology, meanings, signals):
    size = {"robots": 25, "meanings": meanings, "signals": signals}
    assert simulate("lexicon", 20, topology=topology, **size).success_rate == 1


@slow
@pytest.mark.parametrize("feedback", ["outcome", "pointing"])
@pytest.mark.parametrize("noise", [0.05, 0.3])
def test_spare_signals_under_noise(feedback, noise):
    size = {"robots": 25, "meanings": 4, "signals": 8}
    assert simulate("lexicon", 100, feedback=feedback, noise=noise, **size).success_rate >= 0.99


@slow
@pytest.mark.parametrize(("meanings", "signals"), [(9, 10), (16, 16), (32, 32), (14, 64)])
def test_teams_of_2_to_50(meanings, signals):
    for robots, runs in {2: 500, 3: 500, 4: 500, 5: 300, 13: 100, 27: 30, 50: 20}.items():
        simulation = simulate("lexicon", runs, robots=robots, meanings=meanings, signals=signals)
        assert simulation.success_rate >= 0.99, robots


@slow
def test_pointing():
    simulation = simulate("lexicon", 10_000, robots=10, meanings=7, feedback="pointing")
    assert simulation.success_rate == 1
    assert median(simulation) <= 350


TEAMS = list(product((5, 13), [(4, 4), (7, 7), (16, 16), (9, 10), (14, 64)]))


@slow
@pytest.mark.parametrize("cell", TEAMS, ids=str)
def test_a_newcomer_learns_the_language_and_the_others_keep_it(cell):
    robots, (meanings, signals) = cell
    simulation = simulate(
        "lexicon", 1000, robots=robots, meanings=meanings, signals=signals, newcomers=1
    )
    assert (simulation["kept"] == 1).mean() >= 0.99


def test_the_chain_of_8():
    simulation = simulate("oneway", 300)
    assert simulation.success_rate == 1
    assert median(simulation) <= 1.25 * 72


@slow
@pytest.mark.parametrize("states", [4, 6, 8, 16])
@pytest.mark.parametrize("world", ["chain", "lewis"])
def test_guiding_under_noise(world, states):
    for noise in (0, 0.1, 0.3):
        simulation = simulate("oneway", 200, world=world, states=states, noise=noise)
        assert simulation.success_rate >= 0.99, noise


BEST_Q = {  # of the grid in docs/rules.md: alpha, gamma, and the sender's and receiver's cooling
    ("chain", 4, 0): (1, 0.9, "greedy", "greedy"),
    ("chain", 4, 0.3): (0.3, 0.97, "greedy", "greedy"),
    ("chain", 6, 0): (0.8, 0.7, "greedy", "greedy"),
    ("chain", 6, 0.2): (0.3, 0.9, "greedy", "greedy"),
    ("lewis", 4, 0): (0.3, 0.9, 50, "greedy"),
    ("lewis", 4, 0.3): (0.1, 0.9, "greedy", "greedy"),
    ("lewis", 6, 0): (0.8, 0.9, "greedy", "greedy"),
    ("lewis", 6, 0.05): (0.3, 0.9, 200, 200),
}


@slow
def test_a_tenth_of_the_exchanges_of_the_best_q():
    gains = []
    for (world, states, noise), (alpha, gamma, sender, receiver) in BEST_Q.items():
        cell = {"world": world, "states": states, "noise": noise}
        cooling = {"sender_cooling": sender, "receiver_cooling": receiver}
        q = simulate("oneway", 100, rule="q", alpha=alpha, gamma=gamma, **cooling, **cell)
        gains.append(median(q) / median(simulate("oneway", 100, **cell)))
    assert 10 <= geometric_mean(gains) < inf


@slow
@pytest.mark.parametrize(
    ("settings", "version_1"),
    [
        ({"states": 16}, 273),
        ({"states": 32}, 1077),
        ({"states": 21, "signals": 64}, 465),
        ({"world": str(EXAMPLES / "maze.txt")}, 565),
        ({"world": "gym:FrozenLake-v1,is_slippery=false"}, 426),
        ({"world": "gym:CliffWalking-v1"}, 3590),
    ],
)
def test_worlds_without_noise_take_little_longer_than_by_version_1(settings, version_1):
    simulation = simulate("oneway", 200, **settings)
    assert simulation.success_rate >= 0.99
    assert median(simulation) <= 1.25 * version_1


FAULTS = {"random": [(heard, 1) for heard in range(8)], "missed": [("", 8)]}


def room(fault, clear):
    """A file of 8 signals. The odd ones arrive safely `clear` times for 8 that meet the fault."""
    rows = [(signal, signal, clear if signal % 2 else 1) for signal in range(8)]
    rows += [(signal, heard, count) for signal in range(1, 8, 2) for heard, count in FAULTS[fault]]
    lines = ["signal,heard,count", *(",".join(map(str, row)) for row in rows)]
    Path("room.csv").write_text("\n".join(lines))
    return "room.csv"


def share_on_clear_signals(name, runs, signals_of, **settings):
    """The simulator keeps no tables, so this plays the same core in plain Python."""
    game, clear = prepare(name, settings).build(), 0
    for seed in range(SEED, SEED + runs):
        game.start(seed)
        while not game.over():
            game.play_round()
        game.take_score()
        clear += game.score.solved and all(signal % 2 == 0 for signal in signals_of(game))
    return clear / runs


def senders_code(game):
    return map(game.sender.policy, range(4))


@pytest.mark.parametrize("fault", FAULTS)
def test_the_sender_gives_up_a_signal_that_keeps_failing(fault):
    settings = {"world": "lewis", "states": 4, "noise": room(fault, clear=0)}
    assert share_on_clear_signals("oneway", 10, senders_code, **settings) == 1


@slow
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("world", ["chain", "lewis"])
def test_the_senders_code_fits_the_room(world, fault):
    settings = {"world": world, "states": 4, "noise": room(fault, clear=8)}
    assert share_on_clear_signals("oneway", 100, senders_code, **settings) >= 0.95


def teams_words(game):
    return [robot.signal_for(meaning) for robot in game.team for meaning in range(4)]


ROOMS = [(*team, fault) for team in [(3, 3), (5, 3), (10, 3), (5, 30)] for fault in FAULTS]
TOO_BRIEF = [(3, 3, "random"), (3, 3, "missed"), (5, 3, "random")]  # robots, patience, fault


@slow
@pytest.mark.parametrize("cell", falling_short(ROOMS, *TOO_BRIEF), ids=str)
def test_the_teams_language_fits_the_room(cell):
    robots, patience, fault = cell
    settings = {"robots": robots, "patience": patience, "noise": room(fault, clear=8)}
    assert share_on_clear_signals("lexicon", 100, teams_words, **settings) >= 0.95
