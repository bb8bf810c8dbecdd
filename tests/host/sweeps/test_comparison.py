"""A sweep's paired ratios, and its learning curves."""

import json

import numpy as np
import pytest

import lexibot
from lexibot.cli.summary import show_sweep
from lexibot.measures.comparison import Ratio, Times, paired_ratio
from lexibot.sweeps import report, store


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    monkeypatch.setattr(report, "MOST_FIGURES", 0)


def times(values, longest=1000):
    return Times(np.arange(len(values)), np.array(values, float), longest)


@pytest.mark.parametrize(("runs", "alike"), [(8, 0), (30, 0.9), (200, 0), (200, 0.99)])
def test_the_interval_covers_the_true_ratio(runs, alike):
    draws = np.random.default_rng(0).multivariate_normal(
        [0, 0], [[1, alike], [alike, 1]], (300, runs)
    )
    pairs = np.exp(draws * [1, 0.5]) * [300, 100]
    pairs[pairs > 1000] = np.inf
    found = [paired_ratio(*map(times, pair.T)) for pair in pairs]
    covered = np.mean([low <= 3 <= (high or np.inf) for _, low, high, _ in found])
    assert 0.93 <= covered <= (0.99 if runs > 100 else 1)


def test_pairing_narrows_the_interval():
    slow = np.random.default_rng(0).lognormal(3, 1, 400)
    paired, unpaired = (paired_ratio(times(2 * s), times(slow)) for s in (slow, slow[::-1]))
    assert paired.value == unpaired.value == 2
    assert 0 < paired.high - paired.low < (unpaired.high - unpaired.low) / 3


def test_unsolved_runs_count_as_the_longest():
    steady, flattered = times([50] * 9), times([1, 2, 3, 4, 100, *[np.inf] * 4])
    assert paired_ratio(flattered, steady).value == 2
    stuck = times([np.inf] * 9)
    assert paired_ratio(stuck, steady) == (20, 20, None, "at least")
    assert paired_ratio(steady, stuck) == (0.05, 0, 0.05, "at most")
    assert paired_ratio(stuck, stuck) == paired_ratio(steady, times([0] * 9)) == Ratio()
    assert paired_ratio(times([10, 30]), steady) == (0.4, None, None, None)
    assert paired_ratio(times([]), steady) == Ratio()


def test_each_cell_is_compared_with_the_first_rule_in_the_same_conditions():
    grid = {"rule": ["aco", "exclusive"], "rho": [0.3, 0.7], "robots": [3, 5], "max_rounds": 9}
    sweep = lexibot.sweep("lexicon", 41, **grid)
    assert [cell["ratio_to"] for cell in sweep.cells] == [0, 1, 2, 3, 0, 1]
    assert not sweep["solved"][sweep["cell"] == 1].all()
    medians = np.median(np.where(sweep["solved"], sweep["solved_at"], np.inf).reshape(6, 41), 1)
    assert [cell["ratio"] for cell in sweep.cells] == [1] * 4 + list(medians[4:] / medians[:2])
    assert "ratio" not in lexibot.sweep("lexicon", 1, robots=[3, 5]).cells[0]


def test_the_terminal_and_json_show_the_ratios(capsys):
    sweep = lexibot.sweep("lexicon", 30, rule=["exclusive", "aco"])
    show_sweep(sweep, as_json=True)
    assert json.loads(capsys.readouterr().out)["cells"] == sweep.cells
    show_sweep(sweep, as_json=False)
    worded = "{ratio:#.3g} [{ratio_low:#.3g}, {ratio_high:#.3g}]".format(**sweep.cells[1])
    assert capsys.readouterr().out.splitlines()[2].endswith(worded)


def test_each_cell_s_curve_is_that_of_its_first_runs_whatever_the_store_held(monkeypatch):
    monkeypatch.setattr(store, "CURVE_RUNS", 50)
    for runs, seed, played in [(20, 0, 40), (80, 0, 120), (30, 7, 0), (60, 0, 0)]:
        sweep = lexibot.sweep("lexicon", runs, seed=seed, rule=["exclusive", "aco"])
        assert sweep.played == played
        for cell, curve in zip(sweep.plan.cells, lexibot.load(sweep.folder).curves, strict=True):
            alone = lexibot.simulate(cell.experiment.settings, min(runs, 50), curve=True)
            assert list(curve.rows()) == list(alone.curve.rows())


def test_a_sweep_on_robots_has_no_curves():
    assert lexibot.sweep("lexicon", on="virtual").curves == [None]
