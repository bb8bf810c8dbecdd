import json
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

import lexibot
from support import cli
from support.logs import AWKWARD_NAMES, AfterRounds, edit

NAMES = ",".join(AWKWARD_NAMES[:5])


def interrupt(log):
    raise KeyboardInterrupt


def test_the_summary_shows_the_language_the_digest_and_the_log():
    out = cli.lexibot("run", "lexicon", "--meanings", NAMES, "--log", "a.sqlite").stdout
    unnamed = lexibot.run("lexicon", meanings=5)
    for name, row in zip(AWKWARD_NAMES, unnamed.tables[0], strict=False):
        assert re.search(rf"{re.escape(name)} +signal {row.argmax()} +5 of 5 robots\n", out)
    assert f"Solved after {unnamed.solved_at} exchanges" in out
    assert unnamed.digest in out
    assert "a.sqlite" in out


def test_an_unsolved_run_names_its_cap_and_its_dissenters():
    out = cli.lexibot(
        "run", "lexicon", "--learning", "off", "--rule", "aco", "--max-rounds", 2
    ).stdout
    assert "Not solved" in out
    assert "cap of 2 rounds" in out
    assert re.search(r"For meaning \d: .*robot-\d (alone )?sends? signal \d", out)


@pytest.mark.parametrize("study", [(), ("--runs", 2)])
def test_trials_that_were_cut_off_are_reported_also_with_json(study):
    arguments = ("run", "oneway", "--trials", 3, "--max-steps", 5, *study)
    said = f"{6 if study else 3} trials were cut off at the cap of 5 steps"
    assert said in cli.lexibot(*arguments).stdout
    done = cli.lexibot(*arguments, "--json")
    assert said in done.stderr
    assert json.loads(done.stdout)["exchanges"] == (30 if study else 15)


def test_faults_are_in_the_summary_and_cannot_steer_the_terminal():
    log = lexibot.run("lexicon").log
    faults = [("ada", "unsaved", "could not save \x1b[2J"), *[("bo", "retry", "")] * 2]
    edit(log, "INSERT INTO faults VALUES (0, 0, ?, ?, ?)", faults)
    out = cli.lexibot("resume", log).stdout
    assert r"ada: could not save \x1b[2J" in out
    assert "bo retry x2" in out


def test_a_plain_run_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "lexibot", "run", "lexicon"]
    err = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = set(re.findall(r"\| +(\w+)", err))
    assert "click" in imported
    assert not imported & {"rich", "numpy", "numba", "matplotlib", "jinja2"}
    assert "\x1b" not in err


def test_a_paced_resume_tells_every_exchange_and_keeps_the_digest():
    with pytest.raises(KeyboardInterrupt):
        lexibot.run("lexicon", log="a.sqlite", watcher=AfterRounds(1, interrupt))
    done = cli.lexibot("resume", "a.sqlite", "--pace", 0.001, "--json")
    whole = lexibot.run("lexicon")
    assert json.loads(done.stdout)["digest"] == whole.digest
    assert done.stderr.count(" sends signal ") == whole.exchanges - 40


@pytest.mark.parametrize("pace", ["-1", "nan", "61"])
def test_a_pace_out_of_range_is_refused(pace):
    assert "0 to 60" in cli.refusal("run", "lexicon", "--pace", pace)


def test_pace_and_step_work_as_watchers():
    answers = [False, True, True]
    watcher = lexibot.Watchers(lexibot.Step(answers.pop), lexibot.Pace(0.002))
    began = time.monotonic()
    run = lexibot.run("lexicon", watcher=watcher)
    assert time.monotonic() - began >= 0.002 * run.exchanges
    assert not answers
    assert run.digest == lexibot.run("lexicon").digest


def test_a_split_is_no_commonest_signal():
    options = {"robots": 2, "meanings": 6, "rule": "aco", "learning": "off", "max_rounds": 1}
    first, second = (table.argmax(1) for table in lexibot.run("lexicon", **options).tables)
    flags = [word for name, v in options.items() for word in (f"--{name.replace('_', '-')}", v)]
    told = cli.lexibot("run", "lexicon", *flags).stderr
    words = [f"signal {a} (2/2)" if a == b else "split" for a, b in zip(first, second, strict=True)]
    assert "split" in words
    assert ", ".join(f"meaning {n} = {word}" for n, word in enumerate(words)) in told


@pytest.mark.parametrize("robots", [2, 3])
def test_the_manuals_first_run_on_boards_shows_learning(robots):
    manual = (Path(__file__).parents[3] / "docs/guides/robots.md").read_text("utf-8")
    meanings = re.search(r"lexibot run lexicon --on boards --meanings (\S+)", manual)[1].split(",")
    runs = lexibot.study("lexicon", 20, robots=robots, meanings=meanings).runs
    assert all(run.solved for run in runs)
    assert sum(run.solved_at >= len(meanings) for run in runs) >= 19
