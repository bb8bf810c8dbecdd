import csv
from pathlib import Path

import numpy as np
import pytest

import lexibot
from lexibot.measures.statistics import median_interval, share_interval
from support.cli import lexibot_json


def test_results_do_not_depend_on_jobs_or_on_the_runs_before():
    one, three = (lexibot.simulate("lexicon", 3000, jobs=jobs, seed=9) for jobs in (1, 3))
    assert np.array_equal(one.records, three.records)
    assert len(set(one["digest"])) > 2900
    assert lexibot.run("lexicon", seed=9 + 2999).digest == one["digest"][-1]


def test_the_summary_follows_from_the_rows():
    options = ["--rule", "aco", "--max-rounds", 6, "--runs", 300, "--seed", 5, "--out", "runs.csv"]
    summary = lexibot_json("simulate", "lexicon", *options)
    with Path("runs.csv").open() as file:
        rows = list(csv.DictReader(file))
    solved_at = [int(row["solved_at"]) for row in rows if row["solved"] == "1"]
    assert [int(row["seed"]) for row in rows] == list(range(5, 305))
    assert {row["solved_at"] for row in rows if row["solved"] == "0"} == {""}
    assert summary["success_rate"] == len(solved_at) / 300
    assert summary["median_solved_at"] == np.median(solved_at)
    assert summary["exchanges"] == sum(int(row["exchanges"]) for row in rows)
    assert summary["success_interval"][0] < summary["success_rate"] < summary["success_interval"][1]


def test_a_team_of_1000():
    simulation = lexibot.simulate("lexicon", 1, robots=1000)
    assert simulation.success_rate == 1
    assert simulation["exchanges"][0] == simulation["rounds"][0] * 499_500 * 4


def test_intervals_cover_the_truth_95_times_in_100():
    random = np.random.default_rng(0)
    shares = [share_interval(k, 200) for k in random.binomial(200, 0.9, 4000)]
    medians = [median_interval(np.sort(random.normal(size=400))) for _ in range(4000)]
    assert np.mean([low <= 0.9 <= high for low, high in shares]) == pytest.approx(0.95, abs=0.015)
    assert np.mean([low <= 0 <= high for low, high in medians]) == pytest.approx(0.96, abs=0.015)


def test_a_mistyped_column_gets_the_nearest():
    with pytest.raises(lexibot.BadInput, match="nearest is 'solved_at'"):
        lexibot.simulate("lexicon", 1)["solvedat"]
