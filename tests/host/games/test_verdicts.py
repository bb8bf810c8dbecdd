"""The measures of `lexicon` agree with its log, and what is said of a run is true."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

import lexibot
from lexibot.inputs.prepare import prepare
from support import cli


@pytest.mark.parametrize(
    "settings",
    [
        {"rule": "aco", "noise": 0.2},
        {"rule": "aco", "noise": 0.1, "newcomers": 2, "patience": 5},
        {"rule": "aco", "robots": 10, "topology": "ring", "max_rounds": 7},
        {"rule": "aco", "robots": 6, "random_pairs": 4, "max_rounds": 2},
    ],
)
@pytest.mark.filterwarnings("ignore::lexibot.Notice")
def test_the_measures_follow_from_the_log_on_robots_and_in_the_simulator(settings):
    run = lexibot.run("lexicon", **settings)
    log = lexibot.load(run)
    rows = log.exchanges
    recent = rows[rows["round"] >= run.rounds - log.settings.patience]
    assert run.understood == np.mean(recent["guess"] == recent["meaning"])

    def sole_best(line):
        return line.argmax() if (line == line.max()).sum() == 1 else None

    understood = [
        (signal := sole_best(row)) is not None and sole_best(listener[:, signal]) == meaning
        for speaker, listener in permutations(run.tables, 2)
        for meaning, row in enumerate(speaker)
    ]
    assert run.consensus == np.mean(understood)
    simulation = lexibot.simulate("lexicon", 1, **settings)
    for name, value in run.summary().items():
        assert name == "log" or simulation[name][0] == (-1 if value is None else value), name


def test_a_trace_of_noise_leaves_the_median_alone():
    clear, noisy = (lexibot.simulate("lexicon", 200, rule="aco", noise=x) for x in (0, 0.00001))
    assert clear.median_solved_at == noisy.median_solved_at


@pytest.mark.parametrize(
    "settings", [{"newcomers": 70}, {"patience": 300}, {"random_pairs": 1, "robots": 30}]
)
def test_the_default_cap_allows_success(settings):
    assert lexibot.simulate("lexicon", 30, **settings).success_rate == 1


def test_the_papers_game_keeps_its_cap_and_a_cap_that_forbids_success_is_named():
    assert prepare("lexicon", {"robots": 10, "meanings": 7}).settings.max_rounds == 200
    with pytest.warns(lexibot.Notice, match="needs 213 rounds or more"):
        unsolved = lexibot.run("lexicon", robots=2, newcomers=70, max_rounds=20)
    assert unsolved.kept is None
    assert lexibot.run("lexicon").kept is None


@pytest.mark.parametrize(("runs", "has_interval"), [(1, False), (5, False), (6, True)])
def test_a_median_has_an_interval_from_six_solved_runs_on(runs, has_interval):
    summary = lexibot.simulate("lexicon", runs).summary()
    assert (summary["median_interval"] is not None) == has_interval


def test_a_median_says_what_it_is_of():
    text = cli.lexibot("simulate", "lexicon", "--runs", 1).stdout
    (line,) = (line for line in text.splitlines() if "Median" in line)
    assert "of the 1 solved run:" in line
    assert "interval" not in line


@pytest.mark.parametrize(
    ("command", "sentence"),
    [
        ("--rule urns --seed 1", "In those, 51.7% of the exchanges were understood"),
        ("--rule aco --robots 10 --topology ring --signals 8 --seed 2", "holds dialects"),
        ("--rule naming --meanings 1", "only 64 words"),
    ],
)
def test_the_summary_says_what_solved_leaves_out(command, sentence):
    assert sentence in cli.lexibot("run", "lexicon", *command.split()).stdout


def test_a_team_that_never_failed_is_not_solved_after_0_exchanges():
    first = lexibot.run("lexicon")
    text = cli.lexibot("run", "lexicon", "--start-from", first.log).stdout
    assert "Solved, with no failed exchange." in text


def test_five_robots_are_refused_a_graph_of_three_as_six_are():
    Path("three.edges").write_text("a b\nb c\n")
    for robots in (5, 6):
        with pytest.raises(lexibot.BadInput, match="has 3 robots"):
            lexibot.run(lexibot.Lexicon(robots=robots, topology="three.edges"))
    assert len(lexibot.run(lexibot.Lexicon(topology="three.edges")).tables) == 3


@pytest.mark.filterwarnings("ignore::lexibot.Notice")
def test_a_verdict_gives_the_efficiency_as_it_is_listed():
    run = lexibot.run("lexicon", rule="aco", robots=7, max_rounds=1)
    with lexibot.RunLog(run) as log:
        verdict, listed = log.experiment.verdict(run), log.experiment.measured(run)
    assert f"at {run.efficiency:.1%} efficiency" in verdict
    assert listed["Efficiency"] == f"{run.efficiency:.1%}"


def test_the_statistics_of_many_runs_name_no_column():
    text = cli.lexibot("run", "lexicon", "--rule", "aco", "--runs", 2).stdout
    findings = text[text.index("Solved:") :]
    assert "exchanges until solved" in findings
    assert "agreed at exchange" in findings
    assert "_at" not in findings
