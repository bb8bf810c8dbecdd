"""A study's folder is taken wherever a log is."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest

import lexibot
from support import cli
from support.browser import check_readable, chromium, open_page, run_commands  # noqa: F401
from support.logs import AWKWARD_NAMES, edit

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format-1" / "study"
RING = {"robots": 4, "meanings": 3, "topology": "ring", "rule": "aco", "seed": 7, "max_rounds": 9}


class Interrupting(lexibot.Watcher):
    """Stops a study once the run with this seed has logged a round."""

    def __init__(self, seed):
        self.seed = seed

    def started(self, scene):
        self.now = scene.experiment.settings.seed

    def round_ended(self, played):
        if self.now == self.seed:
            raise KeyboardInterrupt


def unfinished(folder, seed, **options):
    with pytest.raises(KeyboardInterrupt):
        lexibot.study("lexicon", 4, log=folder, watcher=Interrupting(seed), **RING | options)


def exported(path, what):
    lexibot.export(path, "out.csv", what)
    return pd.read_csv("out.csv", dtype={"digest": str})


@pytest.mark.parametrize(("game", "options"), [("lexicon", RING), ("oneway", {"trials": 5})])
def test_a_study_loads_exports_and_verifies_as_its_logs_do(game, options):
    study = lexibot.study(game, 3, log="s", **options)
    loaded = lexibot.load(study)
    assert loaded == study == lexibot.load("s/study.json")
    assert list(loaded["digest"]) == list(loaded.frame()["digest"])
    assert exported(study, "runs").equals(pd.read_csv("s/summary.csv", dtype={"digest": str}))
    for what in ("exchanges", "rounds", "tables"):
        whole, frame = exported(study, what), loaded.frame(what)
        assert list(frame) == list(whole)
        assert list(frame["seed"]) == list(whole["seed"])
        for run in study.runs:
            part = whole[whole["seed"] == run.seed].drop(columns="seed").reset_index(drop=True)
            pd.testing.assert_frame_equal(part, exported(run, what), check_dtype=False)
    verified = lexibot.verify(study)
    assert verified.runs == {run.seed: lexibot.verify(run) for run in study.runs}
    assert verified.exchanges == study["exchanges"].sum()


@pytest.mark.parametrize("finished", [0, 2])
def test_an_unfinished_study_says_so(finished):
    unfinished("s", 7 + finished)
    said = f"finished {finished} of 4 runs"
    with pytest.warns(lexibot.Notice, match=said):
        assert list(lexibot.load("s")["seed"]) == [7, 8][:finished]
    with pytest.warns(lexibot.Notice, match=said):
        assert set(exported("s", "rounds")["seed"]) == set(range(7, 8 + finished))
    verified = lexibot.verify("s")
    assert (verified.finished, verified.planned, len(verified.runs)) == (finished, 4, finished + 1)
    assert f"{finished} of 4 runs finished" in lexibot.report("s").read_text("utf-8")


@pytest.mark.slow
def test_the_commands_take_a_study_of_format_1_and_leave_it_as_it_was():
    shutil.copytree(FORMAT_1, "s")
    assert "1 of 3 runs finished" in cli.lexibot("verify", "s").stdout
    assert cli.lexibot_json("verify", "s")["runs"]["0"]["exchanges"] == 72
    runs = pd.read_csv(io.StringIO(cli.lexibot("export", "s", "--what", "runs").stdout))
    assert list(runs["solved_at"]) == list(pd.read_csv("s/summary.csv")["solved_at"])
    assert runs["digest"][0] in lexibot.report("s").read_text("utf-8")
    for file in FORMAT_1.iterdir():
        assert Path("s", file.name).read_bytes() == file.read_bytes()


def test_a_study_that_two_releases_played_has_one_definition_of_each_measure():
    shutil.copytree(FORMAT_1, "s")
    assert lexibot.resume_study("s") == lexibot.load("s")


def test_a_changed_or_a_foreign_log_is_named():
    study = lexibot.study("lexicon", 3, log="s", **RING)
    edit("s/seed-8.sqlite", "UPDATE exchanges SET guess = 9 WHERE rowid = 5")
    with pytest.raises(lexibot.Mismatch, match=r"seed-8\.sqlite differs .* exchange 4"):
        lexibot.verify(study)
    shutil.copy("s/seed-7.sqlite", "s/seed-8.sqlite")
    for use in (lexibot.verify, lexibot.load, lexibot.export):
        with pytest.raises(lexibot.BadInput, match=r"seed-8\.sqlite is not this study's run"):
            use(study)


def test_an_export_replaces_none_of_a_studys_files():
    study = lexibot.study("lexicon", 1, log="s", **RING)
    with pytest.raises(lexibot.BadInput, match="name another file"):
        lexibot.export(study, "s/summary.csv")
    lexibot.export(study, "ring.edges", "links")
    assert len(Path("ring.edges").read_text().splitlines()) == 4


@pytest.mark.browser
def test_the_page_shows_each_run_and_its_commands_work(open_page):  # noqa: F811
    unfinished("it's a <b> study", 10, meanings=AWKWARD_NAMES[:3])
    page = open_page(lexibot.report("it's a <b> study", figures="figures"))
    check_readable(page)
    assert {path.stem for path in Path("figures").iterdir()} == {"learning", "solved"}
    assert "3 of 4 runs" in page.inner_text("#unfinished")
    resumed, _, repeated = run_commands(page)
    assert resumed.splitlines()[:3] == repeated.splitlines()[:3]

    runs = lexibot.load("it's a <b> study").runs
    page = open_page(lexibot.report("it's a <b> study"))
    assert not page.locator("#unfinished").count()
    assert page.inner_text("#findings").split("\n\n") == resumed.splitlines()[:3]
    for heading, values in {
        "Solved": ["yes" if run.solved else "no" for run in runs],
        "Exchanges": [f"{run.exchanges:,}" for run in runs],
        "Digest": [run.digest for run in runs],
    }.items():
        assert page.locator(f"#runs [data-heading='{heading}']").all_text_contents() == values
