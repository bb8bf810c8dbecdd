"""Programs with hooks, on the real firmware in MicroPython processes."""

import random
from contextlib import closing
from pathlib import Path

import pytest

import lexibot
from lexibot.benches import Reached
from lexibot.benches.choice import open_bench
from lexibot.boards.programs import read_program
from lexibot.settings.where import Where
from support.cli import lexibot_json, refusal
from support.worlds import EXAMPLES, endings, fault_kinds, rows_of, written

WORLD = {"world": "sensors", "states": 4, "actions": 2}

POWER_CUT = "os.system('kill -9 $PPID')"  # the shell's parent is this robot


def rover(mishap="pass", at=(), more=""):
    """The example, which also notes each action that it performs, and may then have a mishap."""
    folder = Path.cwd().as_posix()
    source = (EXAMPLES / "rover.py").read_text().replace("../track.txt", f"{folder}/track")
    source += f"""
import os, time
drive = perform

def perform(action):
    drive(action)
    with open("{folder}/moves", "a") as moves:
        moves.write(str(action))
    if os.stat("{folder}/moves")[6] in {tuple(at)}:
        {mishap}
{more}
"""
    return {"on": "micropython", "program": written("rover.py", source)}


def assert_each_action_was_performed_once(run):
    logged = "".join(str(step.action) for step in rows_of(run.log, "exchanges"))
    assert Path("moves").read_text() == logged
    assert lexibot.verify(run.log).digest == run.digest


def test_the_example_learns_from_its_sensors():
    options = [f"--{name}={value}" for name, value in WORLD.items()]
    program = ["--on", "micropython", "--program", EXAMPLES / "rover.py"]
    result = lexibot_json("run", "oneway", "--trials", 60, *options, *program)
    assert result["solved"]
    assert lexibot.verify(result["log"]).digest == result["digest"]


def test_sensors_give_the_run_of_a_host_s_world_that_reports_the_same():
    class Track:
        states, actions = 4, 2

        def reset(self):
            self.mark = 0
            return 0

        def step(self, action):
            self.mark += 2 * action - 1
            return {-1: "lost", 4: "goal"}.get(self.mark, self.mark)

    sensed = lexibot.run("oneway", trials=20, **WORLD, **rover())
    assert sensed.digest == lexibot.run("oneway", trials=20, world=Track()).digest


def test_a_camera_on_the_host_can_watch_the_receiver_drive():
    class Camera:
        states, actions, moves_receiver = 4, 2, True

        def reset(self):
            return self.step(None)

        def step(self, action):
            mark = int(Path("track").read_text())
            return {-1: "lost", 4: "goal"}.get(mark, mark)

    run = lexibot.run("oneway", trials=20, world=Camera(), **rover())
    assert "goal" in endings(run.log)
    assert_each_action_was_performed_once(run)


def test_a_slow_motor_is_no_fault():
    run = lexibot.run("oneway", trials=3, wait=0, **WORLD, **rover("time.sleep(2.5)", at=[2]))
    assert rows_of(run.log, "faults") == []
    assert_each_action_was_performed_once(run)


def test_a_robot_that_hangs_is_noticed_once_its_hook_s_time_is_up():
    robots = rover("time.sleep(1000)", at=[2], more="HOOK_SECONDS = 0.5")
    run = lexibot.run("oneway", trials=4, wait=2, **WORLD, **robots)
    assert fault_kinds(run.log)[:3] == ["lost", "found", "abandoned"]
    assert_each_action_was_performed_once(run)


def test_a_power_cut_during_an_action_abandons_the_trial():
    run = lexibot.run("oneway", trials=12, **WORLD, **rover(POWER_CUT, at=[1, 2, 7]))
    assert endings(run.log).count("abandoned") == fault_kinds(run.log).count("abandoned") == 3
    assert_each_action_was_performed_once(run)


def test_lost_and_repeated_frames_repeat_no_action():
    chance = random.Random(1)

    class Unreliable:
        def __init__(self, link):
            self.link, self.address, self.close = link, link.address, link.close

        def send(self, frame):
            for _ in range(chance.choice((1, 1, 2))):
                self.link.send(frame)

        def receive(self, timeout):
            frame = self.link.receive(timeout)
            return None if chance.random() < 0.1 else frame

    with closing(open_bench(Where(**rover()))) as bench:
        connect = bench.connect
        bench.connect = lambda run: [Reached(name, Unreliable(link)) for name, link in connect(run)]
        run = lexibot.run("oneway", trials=10, bench=bench, **WORLD)
    assert "abandoned" not in endings(run.log)
    assert_each_action_was_performed_once(run)


def test_an_exception_in_a_hook_reaches_the_host_and_the_run_resumes():
    robots = rover("raise OSError('the wheel is jammed')", at=[5])
    message = r"receiver failed with .*rover.py, line \d+, in perform: OSError: the wheel is jam"
    with pytest.raises(lexibot.LexibotError, match=message):
        lexibot.run("oneway", trials=8, log="run.sqlite", **WORLD, **robots)
    run = lexibot.resume("run.sqlite")
    assert endings(run.log).count("abandoned") == 1
    assert_each_action_was_performed_once(run)


@pytest.mark.parametrize(
    ("sense", "cause"),
    [
        ("return 4", "returned 4 in place of a state from 0 to 3"),
        ("return 0, 'much'", "sense\\(\\): "),
        ("return 'goal'", "a trial began at the goal"),
        ("raise SystemExit", "in sense: SystemExit"),
    ],
)
def test_a_sensor_that_reports_no_state_stops_the_run(sense, cause):
    with pytest.raises(lexibot.LexibotError, match=cause):
        lexibot.run("oneway", **WORLD, **rover(more=f"def sense(): {sense}"))


def test_each_success_is_shown_on_both_robots():
    folder = Path.cwd().as_posix()
    source = f"def show_success():\n    with open('{folder}/shown', 'a') as f: f.write('x')"
    run = lexibot.run("lexicon", robots=2, on="micropython", program=written("cheer.py", source))
    successes = sum(played.successes for played in rows_of(run.log, "rounds"))
    assert len(Path("shown").read_text()) == 2 * successes > 0


def test_robots_without_hooks_are_refused_before_a_log_is_begun():
    options = [f"--{name}={value}" for name, value in WORLD.items()]
    assert "defines sense()" in refusal("run", "oneway", *options, "--log", "run.sqlite")
    assert not Path("run.sqlite").exists()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1\nwhile True:\n    pass\n", "line 2: this loop never ends"),
        ("def loop():\n    while 1:\n        pass\n", "line 2: this loop never ends"),
        ("def sense(:\n", "line 1"),
    ],
)
def test_a_program_that_cannot_work_is_refused(source, cause):
    with pytest.raises(lexibot.BadInput, match=cause):
        read_program(written("program.py", source))


def test_a_loop_that_waits_for_something_is_accepted():
    source = "def start_trial():\n    while True:\n        if ready():\n            break\n"
    assert read_program(written("program.py", "\ufeff" + source)) == source.encode()
