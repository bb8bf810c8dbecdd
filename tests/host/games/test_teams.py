"""What real teams meet: each condition's effect, and the same run wherever it is played."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import lexibot

CONDITIONS = {
    "ring": {"topology": "ring"},
    "pairs of labels": {"topology": [("a", "b"), ("b", "c"), ("b", "d")]},
    "random pairs": {"random_pairs": 7, "topology": "star"},
    "noise": {"noise": 0.1},
    "pointing": {"feedback": "pointing"},
    "newcomers": {"newcomers": 2, "robots": 3},
    "committed": {"committed": 2},
    "start from": {"start_from": "earlier.sqlite"},
    "turnover": {"replace_every": 2, "newcomers": 1, "start_from": "earlier.sqlite"},
    "arena": {"topology": "arena", "priors": "1,2,3,4", "random_pairs": 3, "feedback": "pointing"},
    "all at once": {
        **{"start_from": "earlier.sqlite", "committed": 1, "newcomers": 1, "noise": 0.02},
        **{"topology": "grid", "random_pairs": 9, "feedback": "pointing"},
    },
}


def play(**settings):
    """A run of aco at 4x4, and its exchanges."""
    run = lexibot.run("lexicon", rule="aco", **settings)
    with lexibot.RunLog(run.log) as log:
        return run, list(log.exchanges())


def languages(tables):
    return [table.argmax(axis=1).tolist() for table in tables]


@pytest.mark.parametrize("condition", CONDITIONS)
def test_robots_micropython_and_simulator_agree(condition):
    play(log="earlier.sqlite", max_rounds=1)
    settings = {"max_rounds": 25, **CONDITIONS[condition]}
    # The last of several runs, so that what the others leave behind would show.
    simulated = lexibot.simulate("lexicon", 8, jobs=1, rule="aco", **settings)
    for on in ("virtual", "micropython"):
        run, _ = play(seed=7, on=on, **settings)
        assert (run.digest, run.exchanges) == (simulated["digest"][7], simulated["exchanges"][7])
        assert (run.solved_at if run.solved else -1) == simulated["solved_at"][7]
    assert lexibot.verify(run.log).digest == run.digest


def test_oneway_agrees_under_noise_and_from_earlier_tables():
    lexibot.run("oneway", rule="q", trials=2, max_steps=50, log="earlier.sqlite")
    settings = {"rule": "q", "trials": 5, "max_steps": 50, "noise": 0.2}
    (digest,) = lexibot.simulate("oneway", 1, start_from="earlier.sqlite", **settings)["digest"]
    for on in ("virtual", "micropython"):
        assert (
            lexibot.run("oneway", on=on, start_from="earlier.sqlite", **settings).digest == digest
        )
    assert lexibot.run("oneway", **settings).digest != digest


def test_random_pairs_are_drawn_evenly_from_the_links():
    _, exchanges = play(topology="star", robots=4, random_pairs=600, max_rounds=1)
    acts = Counter((row.speaker, row.listener) for row in exchanges[::4])
    assert acts.total() == 600
    assert set(acts) == {(0, 1), (0, 2), (0, 3), (1, 0), (2, 0), (3, 0)}
    assert all(70 < count < 130 for count in acts.values())


def test_noise_turns_that_share_of_signals_into_any_other():
    _, exchanges = play(noise=0.3, robots=10, max_rounds=12, patience=12)
    slips = Counter((row.heard - row.signal) % 4 for row in exchanges)
    shares = [slips[by] / len(exchanges) for by in range(4)]
    assert shares == pytest.approx([0.7, 0.1, 0.1, 0.1], abs=0.03)


def test_under_noise_only_signals_that_arrived_unchanged_delay_solved_at():
    run, exchanges = play(noise=0.05)
    failed = [n for n, row in enumerate(exchanges, 1) if row.guess != row.meaning]
    unchanged = [n for n in failed if exchanges[n - 1].heard == exchanges[n - 1].signal]
    assert run.solved_at == unchanged[-1] < failed[-1]


def test_pointing_teaches_the_listener_the_meaning_of_a_failure():
    def listener_after_one_act(feedback):
        run, exchanges = play(robots=2, rho=0, max_rounds=1, feedback=feedback, seed=1)
        failed = [row for row in exchanges if row.guess != row.meaning][-1]
        return run.tables[failed.listener][failed.meaning, failed.signal]

    assert listener_after_one_act("pointing") == 32767 > listener_after_one_act("outcome")


def test_a_newcomer_arrives_blank_each_time_the_team_has_agreed():
    founders, _ = play()
    run, _ = play(newcomers=2)
    with lexibot.RunLog(run.log) as log:
        assert languages(log.tables(founders.rounds)) == languages(founders.tables)
        efficiencies = [played.efficiency for played in log.rounds()]
    assert run.solved
    assert run.rounds >= founders.rounds + 2 * 3
    assert run.solved_at > founders.exchanges  # they failed at first
    assert efficiencies[-3:] == [1, 1, 1]
    kept = languages(run.tables) == languages(founders.tables)
    assert run.summary()["kept"] == kept


def test_committed_robots_never_learn_and_win_the_others_over():
    run, _ = play(committed=2)
    with lexibot.RunLog(run.log) as log:
        history = [log.tables(rounds)[:2] for rounds in range(run.rounds + 1)]
    assert all((a == b).all() for pair in pairwise(history) for a, b in zip(*pair, strict=True))
    assert run.solved
    assert languages(run.tables) == languages(history[0][:1]) * 5


def test_committed_robots_oppose_the_language_that_a_run_starts_from():
    agreed, _ = play(meanings=2, log="agreed.sqlite")
    for seed in range(6):
        run, _ = play(meanings=2, start_from=agreed.log, committed=1, max_rounds=1, seed=seed)
        with lexibot.RunLog(run.log) as log:
            minority, *majority = languages(log.tables(0))
        assert majority == languages(agreed.tables)[1:]
        assert minority != majority[0]


def test_a_team_that_starts_from_an_agreed_run_never_fails():
    agreed, _ = play(log="agreed.sqlite")
    run, _ = play(start_from=agreed.log, seed=1, learning="off")
    assert (run.solved_at, run.rounds) == (0, 3)
    assert np.array_equal(run.tables, agreed.tables)
    with pytest.raises(lexibot.BadInput, match="5 robots at 4x4"):
        play(start_from=agreed.log, robots=6)
