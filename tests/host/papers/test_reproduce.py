"""`lexibot reproduce`: its numbers, its verdicts, and its pages."""

import json
from pathlib import Path

import numpy as np
import pytest

import lexibot
from lexibot.inputs.prepare import prepare
from lexibot.papers import lexicon, lexicon_cells, oneway, oneway_analyses
from lexibot.papers.claims import lead
from lexibot.papers.oneway_analyses import RECEIVER, SENDER, history_of, paper_pair
from lexibot.papers.reproduce import plan
from lexibot.papers.runner import Runner
from lexicore.fixed import ONE
from support import cli
from support.browser import check_readable, chromium, open_page  # noqa: F401

RUNS, SEED = 2, 7


@pytest.fixture(scope="module")
def progress():
    return []


@pytest.fixture(scope="module")
def small(progress):
    return lexibot.reproduce("oneway", RUNS, seed=SEED, jobs=1, progress=progress.append)


def runs_at(percents, runs=1000):
    """Invented runs, solved at these rates."""
    rates = np.asarray(percents)[..., None] / 100
    return np.random.default_rng(0).random((*rates.shape[:-1], runs)) < rates


def verdicts(claims):
    return [claim.verdict for claim in claims]


@pytest.mark.parametrize(("table", "row", "column"), [(0, 0, 2), (1, 0, 2), (0, 2, 0), (1, 5, 0)])
def test_a_cell_is_what_simulate_gives(small, table, row, column):
    runs = lexibot.simulate(
        "oneway",
        RUNS,
        seed=SEED,
        rule="q",
        sender_cooling=oneway.COOLINGS[row],
        receiver_cooling=oneway.COOLINGS[column],
        then_greedy=bool(table),
    )
    found = small.summary()
    assert found["tables"][table][row][column] == 100 * runs.success_rate
    interval = 100 * np.array(runs.summary()["success_interval"])
    assert found["intervals"][table][row][column] == pytest.approx(interval)


def test_progress_counts_up_to_the_plan(small, progress):
    assert progress == sorted(progress)
    assert progress[-1] == plan("oneway", RUNS, SEED, 1).total_runs


def test_the_command_prints_json_and_writes_a_page(small):
    found = cli.lexibot_json("reproduce", "oneway", "--runs", RUNS, "--seed", SEED, "--jobs", 2)
    page = Path(found.pop("page"))
    assert found == json.loads(json.dumps(small.summary()))
    distances = np.abs(np.array(found["tables"]) - oneway.PUBLISHED)
    assert distances.shape == (2, 6, 6)
    assert found["mean_error"] == pytest.approx([table.mean() for table in distances])
    assert list(Path("runs").iterdir()) == [page]
    assert small.command in page.read_text(encoding="utf-8")


@pytest.mark.slow
def test_too_few_runs_for_a_median_leave_no_empty_chart():
    for chart in lexibot.reproduce("lexicon", 5, jobs=1).charts:
        assert [axes.get_ylabel() for axes in chart.draw().axes] == ["runs solved (%)"] * 2


@pytest.mark.slow
def test_even_one_run_gives_the_terminals_tables_and_every_figure():
    options = ("--runs", 1, "--out", "page.html", "--figures", "for/paper")
    text = cli.lexibot("reproduce", "oneway", *options).stdout
    lines = [line.split() for line in text.splitlines()]
    published = [line[1:] for line in lines if line[:1] == ["paper"]][:12]
    assert published == oneway.PUBLISHED.reshape(12, 6).astype(str).tolist()
    assert "Claims that hold: 0 of 14" in text  # one run decides nothing
    assert "Mean distance, Table 2:" in text
    assert lines[-1] == ["Page:", "page.html"]
    for suffix, start in {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}.items():
        files = list(Path("for/paper").glob(f"oneway-*.{suffix}"))
        assert [file.read_bytes().startswith(start) for file in files] == [True] * 4


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("chess", {}, "lexicon or oneway"),
        ("oneway", {"runs": 0}, "from 1 to 100,000"),
        ("lexicon", {"runs": 100_001}, "from 1 to 100,000"),
        ("oneway", {"seed": -1}, "seed must be"),
        ("oneway", {"seed": 2**30 - 5}, "runs must be from 1 to 5"),
        ("oneway", {"jobs": 0}, "jobs must be"),
    ],
)
def test_bad_input_is_refused(game, options, message):
    with pytest.raises(lexibot.BadInput, match=message):
        lexibot.reproduce(game, **options)


def test_a_page_that_cannot_be_written_is_refused_before_the_work():
    assert "is a folder" in cli.refusal("reproduce", "oneway", "--runs", 100_000, "--out", ".")


def test_the_papers_own_tables_uphold_its_conclusions_but_not_its_two_comparisons():
    claims = oneway.claims(runs_at(oneway.PUBLISHED))
    assert verdicts(claims) == ["holds"] * 3 + ["fails"] * 2
    assert [claim.chose_reading for claim in claims] == [True] * 3 + [False] * 2


def test_opposite_tables_give_opposite_verdicts():
    assert verdicts(oneway.claims(runs_at(100 - oneway.PUBLISHED))) == ["fails"] * 3 + ["holds"] * 2


def invented(series, percents):
    rows = [
        [lexicon_cells.PaperCell({}, runs, None, None) for runs in row] for row in runs_at(percents)
    ]
    return lexicon_cells.PlayedSeries(series, dict(zip(lexicon_cells.TEAMS, rows, strict=True)))


def test_the_lexicon_claims_follow_the_data():
    falling = np.array([[90, 80, 70, 60, 50, 40], [70, 60, 50, 40, 30, 20]])
    assert verdicts(lexicon.claims(invented(lexicon.RULES[0], falling))) == ["holds"] * 4
    rising = invented(lexicon.RULES[0], 90 - falling)
    assert verdicts(lexicon.claims(rising)) == ["undecided", "fails", "fails", "fails"]
    assert lexicon.critical(invented(lexicon.PARAMETERS[0], falling)).verdict == "holds"
    assert lexicon.critical(invented(lexicon.PARAMETERS[0], [[50] * 6] * 2)).verdict == "fails"


@pytest.mark.parametrize("runs", [3, 30, 600])
def test_the_interval_of_a_lead_covers_the_truth(runs):
    leads = [lead(*pair) for pair in runs_at([[90, 70]] * 500, runs)]
    assert np.mean([low <= 20 <= high for _, low, high in leads]) >= 0.92


@pytest.mark.parametrize("runs", [1, 2, 5, 500])
def test_no_lead_is_more_than_100_points(runs):
    always, never = np.ones(runs), np.zeros(runs)
    assert lead(always, never)[::2] == (100, 100)
    assert lead(never, always)[:2] == (-100, -100)


def test_rounds_to_consensus_are_the_rounds_before_the_two_that_confirm_it():
    series = lexicon_cells.Series("", {"rule": "aco"}, "meanings", [4])
    played = lexicon_cells.play(Runner(range(3, 104), 1, lambda done: None), series)
    runs = lexibot.simulate("lexicon", 101, seed=3, rule="aco", robots=10)
    assert played.cells[10][0].rounds.value == np.median(runs["rounds"][runs["solved"]]) - 2


def test_a_history_is_the_run_that_the_core_plays_in_cpython():
    game = prepare("oneway", {"rule": "q", "sender_cooling": 0}).build()
    game.start(SEED)
    for tables in history_of(paper_pair(0, 20), SEED):
        game.play_round()
        expected = [*game.sender.table.cells, *game.receiver.table.cells]
        assert np.rint(tables * ONE).ravel().tolist() == expected


@pytest.fixture
def steady():
    """Ten trials of a pair that always gives state i the signal 7 - i, and is understood."""
    return np.tile(np.eye(8)[::-1], (10, 2, 1, 1))


def test_settling_follows_each_states_final_signal(steady):
    steady[:3, SENDER, 2, 0] = 2
    steady[5, RECEIVER, 1, 0] = 2
    expected = np.zeros((2, 8))
    expected[SENDER, 2], expected[RECEIVER, 6] = 3, 6
    assert (oneway_analyses.settled(steady) == expected).all()


def test_a_collapse_is_a_gain_that_is_lost_again(steady):
    steady[:, RECEIVER, 0, 7] = [1, 0.5, 0.1, 0.1, 0.2, 0.4, 0.6, 0.8, 1, 1]
    assert oneway_analyses.collapse(steady) == 0
    steady[:, RECEIVER, 0, 7] = [1, 0.5, 0.1, 0.8, 0.3, 0.4, 0.6, 0.8, 1, 1]
    assert oneway_analyses.collapse(steady) == pytest.approx(0.5)


def test_each_fault_changes_one_choice_of_one_robot(steady):
    def choices(robot):
        return oneway_analyses.confused(steady[0], robot).argmax(axis=2).tolist()

    right = [7, 6, 5, 4, 3, 2, 1, 0]
    assert choices(SENDER) == [[0, *right[1:]], right]
    assert choices(RECEIVER) == [right, [*right[:-1], 7]]


@pytest.mark.slow
def test_the_analyses_reach_the_documented_verdicts():
    analyses = oneway_analyses.analyse(Runner(range(200), 1, lambda done: None))
    holding = [claim.verdict == "holds" for claim in oneway_analyses.claims(analyses)]
    del holding[5]  # goal outward with a greedy sender: true of 57%, too close for 200 runs
    assert holding == [True, True, False, True, True, True, True, True]


@pytest.mark.browser
@pytest.mark.parametrize(("game", "grids", "figures"), [("oneway", 2, 10), ("lexicon", 6, 12)])
def test_the_page_shows_every_number_figure_and_verdict(open_page, game, grids, figures):  # noqa: F811
    found = lexibot.reproduce(game, 10, jobs=1)
    found.write_page("page.html")
    page = open_page("page.html")
    numbers = found.summary()
    if game == "oneway":
        success = np.ravel(numbers["tables"])
    else:
        success = [c["success"]["value"] for cells in numbers["series"].values() for c in cells]
    shown = page.locator(".grid tbody tr:first-child td").all_inner_texts()
    assert [float(text) for text in shown] == list(success)
    assert page.locator(".grid").count() == grids
    assert page.locator(".verdict").all_inner_texts() == verdicts(found.claims)
    assert page.locator("figure svg").count() == figures
    explained = "temperature T" if game == "oneway" else "rounding lifts aco"
    assert explained in page.inner_text("body")
    check_readable(page)
