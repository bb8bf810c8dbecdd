"""Learning curves from the simulator."""

import csv
import tracemalloc
from pathlib import Path
from random import Random

import numpy as np
import pytest

import lexibot
from lexibot.inputs.prepare import prepare
from lexibot.measures.curve_sums import marks_until
from lexibot.measures.statistics import student_t
from lexibot.simulator.engine import Engine
from support import cli

T_OF_FIVE = 2.776  # from a table of Student's t
OTHERS = [{"mix": "aco=2"}, {"topology": "arena", "range": 0.25}, {"priors": "5,1,1,1"}]


def curve_of(game, runs, **settings):
    return lexibot.simulate(game, runs, curve=True, **settings).curve


def held(runs, rounds):
    """Each run's values after these rounds; one that has stopped keeps its last."""
    return np.array([np.asarray(run)[np.minimum(rounds, len(run) - 1)] for run in runs], float)


def words_and_consensus(game, seed):
    """Play a run in plain Python, and work out these measures from its tables in each round."""
    game.start(seed)
    while True:
        team = game.agents()
        known = np.array([robot.table.cells for robot in team]) > 0
        right = [
            (signal := speaker.signal_for(meaning)) >= 0 and listener.meaning_of(signal) == meaning
            for speaker in team
            for listener in team
            for meaning in range(speaker.meanings * (speaker is not listener))
        ]
        yield known.sum(), known.any(axis=0).sum(), np.mean(right)
        if game.over():
            return
        game.play_round()


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("lexicon", {"robots": 3, "noise": 0.1}),
        ("lexicon", {"rule": "aco", "topology": "ring", "max_rounds": 12}),
        ("lexicon", {"robots": 3, "newcomers": 1, "random_pairs": 1}),
        ("lexicon", {"robots": 7, "random_pairs": 2, "replace_every": 5, "max_rounds": 23}),
        ("lexicon", {"robots": 4, "replace_every": 3, "max_rounds": 14}),
        *(pytest.param("lexicon", s | {"max_rounds": 14}, marks=pytest.mark.slow) for s in OTHERS),
        ("oneway", {"trials": 223, "max_steps": 12}),
    ],
)
def test_a_curve_is_what_the_logs_of_its_runs_give(game, settings):
    curve = curve_of(game, 5, seed=11, **settings)
    logs = [lexibot.load(lexibot.run(game, seed=s, **settings).log).rounds for s in range(11, 16)]
    rounds = curve.rounds[1:] - 1
    assert (curve.rounds[0], curve.rounds[-1]) == (0, max(map(len, logs)))
    exchanges = held([log["exchanges"].cumsum() for log in logs], rounds).mean(axis=0)
    assert len(curve.measures) == (2 if game == "oneway" else 7 if "mix" in settings else 5)
    assert curve.exchanges == pytest.approx([0, *exchanges])
    attempts = [log["exchanges"] if game == "lexicon" else 1 for log in logs]
    with np.errstate(invalid="ignore"):
        understood = [log["successes"] / n for log, n in zip(logs, attempts, strict=True)]
    known = np.ma.masked_invalid(held(understood, rounds))
    assert curve["understood"].mean[1:] == pytest.approx(
        known.mean(axis=0).filled(np.nan), nan_ok=True
    )
    efficiency = held([log["efficiency"] for log in logs], rounds)
    mean, half = efficiency.mean(axis=0), T_OF_FIVE * efficiency.std(axis=0, ddof=1) / 5**0.5
    band = np.clip([mean, mean - half, mean + half], 0, 1)
    assert np.array(curve["efficiency"])[:, 1:] == pytest.approx(band, abs=1e-7)
    if game == "lexicon":
        core = prepare(game, settings).build()
        runs = [list(words_and_consensus(core, seed)) for seed in range(11, 16)]
        ours = [curve[name].mean for name in ("words", "distinct_words", "consensus")]
        assert np.array(ours) == pytest.approx(held(runs, curve.rounds).mean(axis=0).T)


def test_a_curve_changes_no_run_and_does_not_depend_on_jobs_or_batches(monkeypatch):
    settings = {"rule": "aco", "topology": "ring", "max_rounds": 300}
    one = lexibot.simulate("lexicon", 300, curve=True, jobs=1, **settings)
    assert np.array_equal(one.records, lexibot.simulate("lexicon", 300, **settings).records)
    monkeypatch.setattr("lexibot.simulator.engine.STEP_ENTRIES", 1)
    assert list(curve_of("lexicon", 300, jobs=3, **settings).rows()) == list(one.curve.rows())
    assert one.curve["efficiency"].mean[-1] == pytest.approx(one["efficiency"].mean())


def test_long_runs_are_thinned_and_a_far_cap_adds_nothing():
    marks = marks_until(10_000_000)
    assert marks[:203] == [*range(201), 210, 220]
    assert len(marks) < 700
    assert marks_until(1234)[-3:] == [1100, 1200, 1234]
    near, far = (curve_of("lexicon", 50, max_rounds=cap) for cap in (200, 10_000_000))
    assert list(near.rows()) == list(far.rows())


def test_memory_does_not_grow_with_the_runs(monkeypatch):
    monkeypatch.setattr("lexibot.simulator.engine.STEP_SECONDS", 60)  # or load sizes the steps
    engine = Engine(prepare("lexicon", {"robots": 2, "learning": "off"}), curve=True)

    def peak(runs):
        tracemalloc.start()
        records = engine.play_for(60, range(runs)).records
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most - 2 * records.nbytes

    peak(1000)  # in which the steps grow to their full size
    assert peak(5000) < 1.2 * peak(1000)


def test_the_command_writes_a_table_and_a_figure():
    cli.lexibot("simulate", "lexicon", "--runs", 40, "--curve", "c.csv", "--figure", "c.pdf")
    with Path("c.csv").open() as file:
        heading, *rows = csv.reader(file)
    assert heading == ["round", "exchanges", "measure", "mean", "low", "high"]
    first = ["efficiency", "consensus", "words", "distinct_words"]  # none is yet understood
    assert [row[2] for row in rows if row[0] == "0"] == first
    band = np.array([row[3:] for row in rows if row[2] == "words"], float).T
    assert np.array_equal(band, curve_of("lexicon", 40)["words"])
    assert Path("c.pdf").read_bytes().startswith(b"%PDF")


def test_one_run_has_no_band():
    assert {row[-2:] for row in curve_of("oneway", 1).rows()} == {(None, None)}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--curve", "c.png"], "name a .csv file"),
        (["--figure", "c.csv"], "name a .png, .svg or .pdf file"),
        (["--curve", "c.csv", "--out", "c.csv"], "give each its own file"),
    ],
)
def test_a_file_that_cannot_serve_is_refused_before_the_work(options, message):
    assert message in cli.refusal("simulate", "lexicon", "--runs", 10**7, *options)


def test_a_missing_curve_or_measure_is_named():
    with pytest.raises(lexibot.BadInput, match="curve=True"):
        lexibot.plot_curves(lexibot.simulate("oneway", 1).curve)
    with pytest.raises(lexibot.BadInput, match="write_csv"):
        lexibot.simulate("oneway", 1, curve="curve.csv")
    with pytest.raises(lexibot.BadInput, match="words"):
        lexibot.plot_curves(curve_of("oneway", 1), "words")
    for curves in ({}, {"on robots": None}, [curve_of("oneway", 1)]):
        with pytest.raises(lexibot.BadInput, match="dictionary of curves"):
            lexibot.plot_curves(curves)


def test_the_figure_holds_each_curve_to_the_end_of_the_longest():
    curves = {rule: curve_of("lexicon", 30, rule=rule) for rule in ("exclusive", "aco")}
    figure = lexibot.plot_curves(curves, ["words"])
    assert [text.get_text() for text in figure.legends[0].texts] == list(curves)
    for line, curve in zip(figure.axes[0].lines, curves.values(), strict=True):
        assert list(line.get_ydata()[:-1]) == list(curve["words"].mean)
        assert line.get_xdata()[-1] == max(c.rounds[-1] for c in curves.values())


@pytest.mark.parametrize(("values", "t"), [(2, 12.706), (7, 2.447), (11, 2.228), (101, 1.984)])
def test_students_t_agrees_with_its_table(values, t):
    assert student_t(values) == pytest.approx(t, abs=0.002)


def textbook_words(agents, exchanges, random):
    """Play the minimal naming game with sets; count all words and the distinct ones as it goes."""
    known = [set() for _ in range(agents)]
    for exchange in range(exchanges + 1):
        if exchange % 20 == 0:
            yield sum(map(len, known)), len(set().union(*known))
        speaker, listener = random.sample(known, 2)
        word = random.choice(sorted(speaker) or range(64))
        if word in listener:
            speaker.clear()
            listener.clear()
        speaker.add(word)
        listener.add(word)


@pytest.mark.slow
@pytest.mark.parametrize("robots", [20, 50, 100])
def test_the_naming_game_has_the_textbook_s_curves(robots):
    naming = {"rule": "naming", "meanings": 1, "random_pairs": 20, "max_rounds": 40}
    curve = curve_of("lexicon", 5000, robots=robots, **naming)
    random = Random(0)
    theirs = np.array([list(textbook_words(robots, 800, random)) for _ in range(300)])
    for name, counts in zip(["words", "distinct_words"], theirs.T, strict=True):
        peak = curve[name].mean.argmax()
        for at in (peak // 2, peak, min(2 * peak, 40)):
            error = counts[at].std() / 300**0.5
            assert curve[name].mean[at] == pytest.approx(counts[at].mean(), abs=3.5 * error)
