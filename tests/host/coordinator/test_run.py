"""`run`, its log, `verify` and `export`."""

import csv
import io
import os
import signal
import subprocess
import threading
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import lexibot
from lexibot.benches.processes import ProcessBench
from support.cable import wait_until
from support.cli import COMMAND, lexibot_json, refusal
from support.cli import lexibot as cli
from support.logs import edit


def exported(log, *options):
    return list(csv.DictReader(io.StringIO(cli("export", log, *options).stdout)))


def test_a_run_is_logged_in_one_new_file_that_verifies():
    first, second = (lexibot_json("run", "lexicon", "--seed", 3) for _ in range(2))
    assert first["solved"]
    assert first["digest"] == second["digest"]
    assert sorted(map(str, Path("runs").iterdir())) == sorted([first["log"], second["log"]])
    assert first["digest"] in cli("verify", first["log"]).stdout
    with lexibot.RunLog(first["log"]) as log:
        assert log.meta("versions")["lexibot"] == lexibot.__version__
        assert [table.shape for table in log.tables()] == [(4, 4)] * 5
        assert [played.efficiency for played in log.rounds()][-3:] == [1, 1, 1]


def test_no_log_is_overwritten():
    lexibot.run("lexicon", log="run.db")
    before = Path("run.db").read_bytes()
    assert "never overwritten" in refusal("run", "lexicon", "--log", "run.db")
    assert "is a log" in refusal("export", "run.db", "--out", "run.db")
    assert Path("run.db").read_bytes() == before


def test_lexicon_export_agrees_with_the_result():
    run = lexibot.run("lexicon", rule="aco", seed=2)
    rows = exported(run.log)
    failures = [n for n, row in enumerate(rows, 1) if row["guess"] != row["meaning"]]
    assert (len(rows), failures[-1]) == (run.exchanges, run.solved_at)
    assert rows[0].keys() >= {"round", "speaker", "listener", "signal", "time", "latency"}
    assert len(exported(run.log, "--what", "rounds")) == run.rounds
    assert exported(run.log, "--what", "faults") == []
    entries = [int(row["entry"]) for row in exported(run.log, "--what", "tables")]
    assert entries == np.concatenate(run.tables).ravel().tolist()


def test_oneway_export_follows_the_chain():
    state = trial = 0
    for row in exported(lexibot.run("oneway", trials=5).log):
        assert (int(row["trial"]), int(row["state"])) == (trial, state)
        state += int(row["action"]) == state
        assert float(row["reward"]) == (state == 8)
        trial, state = trial + state // 8, state % 8
    assert trial == 5


@pytest.mark.parametrize(
    ("statement", "place"),
    [
        ("UPDATE exchanges SET signal = signal + 1 WHERE rowid = 51", "exchange 50"),
        ("DELETE FROM exchanges WHERE rowid = (SELECT max(rowid) FROM exchanges)", "exchange"),
        ("INSERT INTO exchanges SELECT * FROM exchanges LIMIT 1", "exchange"),
        ("UPDATE rounds SET efficiency = 0.123 WHERE round = 1", "round 1"),
        ("UPDATE history SET cells = zeroblob(32) WHERE rounds = 2", "tables of round 1"),
        ("UPDATE final_tables SET cells = zeroblob(32) WHERE robot = 4", "final tables"),
        (
            "UPDATE meta SET value = json_set(value, '$.solved_at', 1) WHERE key = 'outcome'",
            "result",
        ),
    ],
)
def test_verify_finds_any_change(statement, place):
    log = lexibot.run("lexicon").log
    edit(log, statement)
    with pytest.raises(lexibot.LexibotError, match=place):
        lexibot.verify(log)


def test_files_that_are_no_log_are_named_and_left_alone():
    Path("notes.txt").write_text("a shopping list, long enough to hold a database's header" * 9)
    Path("empty").touch()
    lexibot.run("lexicon", log="later.db")
    Path("cut.db").write_bytes(Path("later.db").read_bytes()[:9000])
    edit("later.db", "PRAGMA user_version = 99")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for name in ("notes.txt", "empty", "later.db", "cut.db", "missing"):
        for use in (lexibot.verify, lexibot.resume, lexibot.export):
            with pytest.raises(lexibot.BadInput, match=name):
                use(name)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_log_is_not_replayed_by_another_version_of_its_rule():
    log = lexibot.run("lexicon").log
    edit(
        log, "UPDATE meta SET value = json_set(value, '$.rule.version', 0) WHERE key = 'experiment'"
    )
    assert "version 0 of the rule" in refusal("verify", log)
    assert exported(log)


def test_a_log_can_be_read_during_its_run():
    class Reader(lexibot.Watcher):
        def round_ended(self, played):
            seen.append(lexibot.verify("run.db").rounds)

    seen = []
    run = lexibot.run("lexicon", log="run.db", watcher=Reader())
    assert seen == list(range(1, run.rounds + 1))
    assert lexibot.resume("run.db") == run


def test_a_trial_ends_at_the_cap_and_says_so():
    done = cli("run", "oneway", "--learning", "off", "--trials", 3, "--max-steps", 7, "--log", "x")
    assert "7 steps" in done.stdout + done.stderr
    assert [(row["exchanges"], row["ending"]) for row in exported("x", "--what", "rounds")] == [
        ("7", "capped")
    ] * 3


def test_with_learning_off_a_team_scores_at_chance():
    run = lexibot.run("lexicon", learning="off", max_rounds=50)
    with lexibot.RunLog(run.log) as log:
        assert sum(r.successes for r in log.rounds()) / run.exchanges == pytest.approx(
            0.25, abs=0.03
        )
    simulation = lexibot.simulate("lexicon", 2000, rule="aco", learning="off", max_rounds=3)
    assert simulation.success_rate == 0
    # Random matrices do not tie, so here efficiency shows chance too.
    assert simulation["efficiency"].mean() == pytest.approx(0.25, abs=0.01)
    walk = lexibot.simulate("oneway", 20, rule="q", learning="off")
    assert walk.success_rate == 0
    assert walk["exchanges"].mean() / 1000 == pytest.approx(8 * 8, rel=0.02)


@pytest.mark.parametrize("column", [(9, 9, 9, 9), (9, 7, 5, 3)], ids=["tied", "graded"])
def test_one_signal_for_everything_is_never_solved(column):
    log = lexibot.run("lexicon").log
    table = np.outer(column, [1000, 0, 0, 0]).astype("<i2").tobytes()
    edit(log, f"UPDATE final_tables SET cells = x'{table.hex()}'")
    run = lexibot.run("lexicon", start_from=log, learning="off", max_rounds=5)
    assert not run.solved
    assert run.efficiency == (0.25 if column[1] < 9 else 0)


def test_30_micropython_processes_agree_with_the_simulator_and_are_cleaned_up():
    with closing(ProcessBench()) as bench:
        run = lexibot.run("lexicon", robots=30, max_rounds=2, bench=bench)
        processes = [robot.process for robot in bench.robots.values()]
    assert run.digest == lexibot.simulate("lexicon", 1, robots=30, max_rounds=2)["digest"][0]
    assert [process.returncode for process in processes] == [-signal.SIGKILL] * 30


def test_acts_between_different_robots_overlap():
    class Meeting(lexibot.Watcher):
        """Passes only if five acts are under way at once."""

        barrier = threading.Barrier(5, timeout=60)

        def exchanged(self, exchange):
            self.barrier.wait()

    run = lexibot.run("lexicon", robots=10, max_rounds=1, on="micropython", watcher=Meeting())
    assert run.exchanges == 45 * 4


@pytest.mark.posix
def test_no_process_outlives_a_killed_coordinator():
    command = [
        *COMMAND,
        "run",
        "oneway",
        "--trials",
        "1000000",
        "--on",
        "micropython",
        "--log",
        "x",
    ]
    process = subprocess.Popen(command, env={**os.environ, "TMPDIR": str(Path.cwd())})
    wait_until(Path("x").exists)
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    process.kill()
    process.wait()
    assert len(children) == 2

    def alive(pid):
        try:
            return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
        except OSError:
            return False

    wait_until(lambda: not any(map(alive, children)))


@pytest.mark.posix
def test_without_micropython_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setenv("LEXIBOT_MICROPYTHON", "nowhere")
    assert "not MicroPython" in cli("run", "lexicon", "--on", "micropython", status=1).stderr
    assert not list(Path().glob("runs/*"))
