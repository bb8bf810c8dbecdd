"""Files that a release has written open in every later one. Never write these fixtures again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import lexibot
from lexibot.rules.lookup import user_rule
from lexibot.rules.spec import built_in
from lexibot.sweeps import report
from support.fixtures import FOLDER
from support.worlds import EXAMPLES, rows_of

PAIRS = ["noise", "own-rule", "live-world"]  # each is there finished and unfinished


@pytest.fixture(autouse=True)
def format_1(isolated, monkeypatch):
    monkeypatch.setattr(report, "MOST_FIGURES", 0)
    shutil.copytree(FOLDER / "format-1", ".", dirs_exist_ok=True)


def trust_the_rule_of(log):
    if lexibot.load(log).settings.rule.endswith(".py"):
        lexibot.export(log, "rule.py", "rule")
        user_rule("rule.py")


def timeless(log, what):
    return [row._replace(time=0) for row in rows_of(log, what)]


@pytest.mark.parametrize("name", ["lexicon", "oneway", *PAIRS])
def test_a_run_log(name):
    path = Path(f"{name}.sqlite")
    before, log = path.read_bytes(), lexibot.load(path)
    assert len(log.exchanges) == log.outcome.exchanges == log.rounds["exchanges"].sum()
    trust_the_rule_of(path)
    assert lexibot.verify(path).digest == lexibot.resume(path).digest == log.outcome.digest
    lexibot.export(path, "tables.csv", "tables")
    entries = sum(table.size for table in log.tables)
    assert len(Path("tables.csv").read_text().splitlines()) == 1 + entries
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", PAIRS)
def test_an_unfinished_log_resumes_to_the_run_that_is_played_today(name):
    log, finished = f"{name}-unfinished.sqlite", lexibot.load(f"{name}.sqlite")
    trust_the_rule_of(log)
    assert lexibot.verify(log).digest is None
    earlier = rows_of(log, "exchanges")
    world = {"world": EXAMPLES / "arena.py"} if name == "live-world" else {}
    rule = {"rule": "rule.py"} if name == "own-rule" else {}
    run = lexibot.resume(log, **world)
    assert run.digest == finished.outcome.digest == lexibot.verify(log).digest
    assert rows_of(log, "exchanges")[: len(earlier)] == earlier
    today = lexibot.run(finished.settings, **world, **rule)
    assert run.summary() | {"log": ""} == today.summary() | {"log": ""}
    assert timeless(log, "rounds") == timeless(today, "rounds")


@pytest.mark.parametrize("game", ["lexicon", "oneway"])
def test_the_logs_of_an_earlier_rule_open_but_do_not_replay(game, monkeypatch):
    monkeypatch.setattr(built_in(game)["exclusive"], "VERSION", 99)
    finished, unfinished = f"exclusive-{game}.sqlite", f"exclusive-{game}-unfinished.sqlite"
    assert lexibot.load(finished).outcome.digest in lexibot.report(finished).read_text("utf-8")
    lexibot.export(finished, "exchanges.csv")
    before = Path(unfinished).read_bytes()
    for use, log in [(lexibot.verify, finished), (lexibot.resume, unfinished)]:
        with pytest.raises(lexibot.BadInput, match="version 1 of the rule"):
            use(log)
    assert Path(unfinished).read_bytes() == before


def test_a_study_goes_on_with_one_definition_of_each_measure():
    study = lexibot.resume_study("study")
    today = lexibot.study(study.experiment.settings, 3, log="today")
    tables = [pd.read_csv(s.folder / "summary.csv").drop(columns="log") for s in (study, today)]
    assert tables[0].equals(tables[1])
    assert study.runs[0].solved_at != lexibot.load(study.runs[0]).outcome.solved_at


def test_format_2():
    shutil.copytree(FOLDER / "format-2", "2")
    for game in ("lexicon", "oneway"):
        digest = lexibot.load(f"2/{game}.sqlite").outcome.digest
        assert lexibot.verify(f"2/{game}.sqlite").digest == digest
        assert lexibot.resume(f"2/{game}-unfinished.sqlite").digest == digest
    digests = [run.digest for run in lexibot.resume_study("2/study").runs]
    assert digests == list(lexibot.load("2/rho.sweep")["digest"][:2])
    assert lexibot.replay("2/rho.sweep", 0, 1).digest == digests[1]


def test_a_sweep():
    sweep = lexibot.load("rho.sweep")
    assert list(sweep["rho"]) == [0.3] * 3 + [0.7] * 3
    assert sweep["digest"][1] == lexibot.load("lexicon.sqlite").outcome.digest
    assert sweep.frame()["understood"].isna().all()
    assert sweep.cells[0]["mean_understood"] is None


def test_an_experiment_file_names_the_runs_that_it_named():
    today = lexibot.sweep("noise.toml", store="today.sweep")
    assert list(today["digest"]) == list(lexibot.load("noise.sweep")["digest"])


@pytest.mark.parametrize(("store", "cell"), [("noise.sweep", 1), ("robots.sweep", 0)])
def test_a_sweep_replays_and_reports(store, cell):
    assert lexibot.replay(store, cell, 1).digest in lexibot.load(store)["digest"]
    assert lexibot.report(store).is_file()


def test_sweeping_again_mixes_no_definitions_and_keeps_the_old_rows():
    grid = {"rule": "aco", "robots": 3, "noise": [0, 0.1]}
    before = lexibot.load("noise.sweep").frame()
    with pytest.warns(lexibot.Notice, match="earlier format"):
        again = lexibot.sweep("lexicon", 6, store="noise.sweep", **grid)
    assert again.frame().equals(lexibot.sweep("lexicon", 6, **grid).frame())
    assert lexibot.load("noise.sweep/format-1").frame().equals(before)
    with closing(sqlite3.connect("noise.sweep/results.sqlite")) as database:
        runs = database.execute("SELECT sum(runs) FROM batches WHERE key NOT LIKE '% curve'")
        assert runs.fetchone() == (8 + 12,)
