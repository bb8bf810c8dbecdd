import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

import lexibot
from lexibot.errors import Mismatch
from lexicore.fixed import ONE
from support.cli import COMMAND, lexibot_json, refusal
from support.cli import lexibot as command
from support.worlds import EXAMPLES, endings, fault_kinds, rows_of, tamper, written

TRACK_FILE = """
import os, signal

print("camera ready")
open("loads", "a").write("x")

class Track:
    states, actions = 3, 2

    def reset(self):
        self.mark = 0
        return 0

    def step(self, action):
        with open("moves", "a") as moves:
            moves.write(str(action))
            if moves.tell() in {deadly}:
                moves.close()
                os.kill(os.getpid(), signal.SIGKILL)
        self.mark += action
        return "goal" if self.mark == 3 else self.mark

world = Track()
"""


class Track:
    """Action 1 leads on and action 0 stays, so even wanderers arrive."""

    states, actions = 3, 2

    def __init__(self, jams_at=None):
        self.moves = []
        self.jams_at = jams_at

    def reset(self):
        self.mark = 0
        return 0

    def step(self, action):
        self.moves.append(action)
        if len(self.moves) == self.jams_at:
            raise OSError("the wheel is jammed")
        self.mark += action
        return "goal" if self.mark == 3 else self.mark


def actions_in(log):
    return [step.action for step in rows_of(log, "exchanges")]


def test_the_example_is_learned():
    run = lexibot.run("oneway", world=EXAMPLES / "arena.py", trials=200)
    assert (run.solved, run.efficiency) == (True, 1)


def test_wandering_into_the_goal_does_not_count_as_solved():
    run = lexibot.run("oneway", world=Track(), learning="off", trials=20)
    assert (run.extras["goals"], run.solved, run.efficiency) == (20, False, 0)


def test_noise_does_not_unsolve_a_language_but_a_changed_world_does():
    class Blocked(Track):
        physical = False

        def step(self, action):
            place = super().step(action)
            return "lost" if place == "goal" and len(self.moves) > 600 else place

    frozen = {
        "start_from": lexibot.run("oneway", world=Blocked(), trials=30).log,
        "learning": "off",
    }
    run = lexibot.run("oneway", world=Blocked(), noise=0.05, trials=300, **frozen)
    efficiencies = [trial.efficiency for trial in rows_of(run.log, "rounds")]
    assert any(step.heard != step.signal for step in rows_of(run.log, "exchanges")[300:500])
    assert set(efficiencies[70:160]) == {1}
    assert (run.solved, run.efficiency) == (False, 0)


def test_a_world_may_pay_rewards_and_use_numpy():
    class Tolled(Track):
        def step(self, action):
            place = super().step(action)
            return place if place == "goal" else (np.int64(place), np.float32(-0.25))

    run = lexibot.run("oneway", world=Tolled(), trials=3)
    assert {step.reward for step in rows_of(run.log, "exchanges")} == {ONE, -8192}


def test_a_failed_move_is_named_and_never_made_again():
    track = Track(jams_at=12)
    with pytest.raises(lexibot.LexibotError, match=r"line \d+: OSError: the wheel is jammed"):
        lexibot.run("oneway", world=track, trials=10, log="run.sqlite")
    with pytest.raises(lexibot.BadInput, match="pass it as world="):
        lexibot.resume("run.sqlite")
    run = lexibot.resume("run.sqlite", world=track)
    assert actions_in(run.log) == track.moves
    assert endings(run.log).count("abandoned") == fault_kinds(run.log).count("abandoned") == 1
    assert lexibot.verify(run.log).digest == run.digest


def test_an_abandoned_move_teaches_nothing():
    track = Track(jams_at=1)
    with pytest.raises(lexibot.LexibotError):
        lexibot.run("oneway", world=track, rule="q", trials=1, log="run.sqlite")
    assert all((table == ONE).all() for table in lexibot.resume("run.sqlite", world=track).tables)


@pytest.mark.posix
def test_no_move_is_made_twice_when_the_host_is_killed_during_it():
    deadly = (1, 2, 9, 14)
    world = written("track.py", TRACK_FILE.format(deadly=deadly))
    arguments = ["run", "oneway", "--world", world, "--trials", "12", "--log", "run.sqlite"]
    for _ in deadly:
        killed = subprocess.run([*COMMAND, *arguments], capture_output=True)
        assert killed.returncode == -signal.SIGKILL
        arguments = ["resume", "run.sqlite"]
    result = lexibot_json(*arguments)
    assert "".join(map(str, actions_in("run.sqlite"))) == Path("moves").read_text()
    assert endings("run.sqlite").count("abandoned") == len(deadly)
    assert lexibot.verify("run.sqlite").digest == result["digest"]


def test_a_study_loads_the_file_once_and_reading_its_logs_never_does():
    world = written("track.py", TRACK_FILE.format(deadly=()))
    lexibot.study("oneway", 2, world=world, trials=5, log="study")
    log = "study/seed-1.sqlite"
    for arguments in (["verify"], ["export"], ["resume"]):
        command(*arguments, log)
    lexibot.report(log, "report.html")
    assert Path("loads").read_text() == "x"


def test_a_study_resumes_with_its_object():
    track = Track(jams_at=5)
    with pytest.raises(lexibot.LexibotError, match="jammed"):
        lexibot.study("oneway", 2, world=track, trials=5, log="study")
    first, second = lexibot.resume_study("study", world=track).runs
    assert actions_in(first.log) + actions_in(second.log) == track.moves


def test_a_resumed_run_refuses_a_world_of_another_size():
    track = Track(jams_at=5)
    with pytest.raises(lexibot.LexibotError):
        lexibot.run("oneway", world=track, log="run.sqlite")
    track.states = 4
    with pytest.raises(lexibot.BadInput, match="began with 3 states"):
        lexibot.resume("run.sqlite", world=track)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE exchanges SET action = 1 - action WHERE rowid = 4",
        "UPDATE exchanges SET state = 9 WHERE rowid = 4",
        "UPDATE exchanges SET reward = 0 WHERE reward",
        "UPDATE exchanges SET reward = 99999 WHERE rowid = 4",
        "DELETE FROM exchanges WHERE rowid = 4",
        "UPDATE rounds SET ending = 'abandoned' WHERE round = 2",
        "UPDATE rounds SET exchanges = 0 WHERE round = 2",
    ],
)
def test_a_changed_log_no_longer_verifies(change):
    log = lexibot.run("oneway", world=Track(), rule="q", trials=5).log
    tamper(log, change)
    with pytest.raises(Mismatch):
        lexibot.verify(log)


@pytest.mark.parametrize(
    ("report", "cause"),
    [
        (3, "returned 3 in place of a state from 0 to 2"),
        (None, "returned None"),
        ((1, 0, False), r"returned \(1, 0, False\)"),
        ((1, 2.0), "a reward runs from -1 to 1"),
        ((1, float("nan")), "a reward runs from -1 to 1"),
    ],
)
def test_a_report_that_is_no_state_stops_the_run(report, cause):
    track = Track()
    track.step = lambda action: report
    with pytest.raises(lexibot.LexibotError, match=cause):
        lexibot.run("oneway", world=track)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "defines no `world`"),
        ("\nimport no_such_camera", "world.py, line 2: ModuleNotFoundError"),
        ("def broken(:", "SyntaxError"),
        ("class world: pass", "an object, not a class"),
        ("world = {}", "lacks states, actions, reset, step"),
    ],
)
def test_a_file_without_a_world_is_refused(source, cause):
    with pytest.raises(lexibot.BadInput, match=cause):
        lexibot.run("oneway", world=written("world.py", source))


def test_a_world_that_is_no_table_is_not_simulated():
    assert "cannot be simulated" in refusal("simulate", "oneway", "--world", EXAMPLES / "arena.py")
    with pytest.raises(lexibot.BadInput, match="only the robots' sensors know"):
        lexibot.simulate("oneway", world="sensors", states=3, actions=2)
