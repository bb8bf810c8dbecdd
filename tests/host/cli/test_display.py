import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from rich.console import Console

import lexibot
from lexibot.cli.dashboard import Dashboard
from lexibot.runlog.rows import Fault
from support import cli
from support.logs import AWKWARD_NAMES, AfterRounds, edit
from support.posix import require_posix

NAMES = ",".join(AWKWARD_NAMES[:5])


class Terminal:
    """The command on a pseudo-terminal of 80 by 24."""

    def __init__(self, *arguments):
        require_posix()

        import termios

        self.port, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        env = os.environ | {"TERM": "xterm-256color", "PYTHONUTF8": "1", "COLUMNS": "80"}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self.process = subprocess.Popen([*cli.COMMAND, *map(str, arguments)], env=env, **streams)
        os.close(theirs)
        self.received = b""

    @property
    def text(self):
        return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", self.received.decode(errors="replace"))

    def wait_for(self, words):
        while words not in self.text:
            self.received += os.read(self.port, 65536)

    def finish(self):
        with suppress(OSError):  # how Linux says that the other end has closed
            while data := os.read(self.port, 65536):
                self.received += data
        os.close(self.port)
        return self.process.wait()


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
    assert re.search(r"For meaning \d, .*robot-\d (alone )?sends? signal \d", out)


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


def test_stepping_on_a_terminal_draws_each_exchange_and_keeps_the_digest():
    terminal = Terminal("run", "lexicon", "--meanings", NAMES, "--step")
    terminal.wait_for("1 exchange")
    os.write(terminal.port, b"\n")
    terminal.wait_for("2 exchanges")
    assert "3 exchanges" not in terminal.text
    assert re.search(" +".join(map(re.escape, AWKWARD_NAMES[:5])) + " +link", terminal.text)
    assert re.search(r"robot-4 [ \d?]+● ", terminal.text)
    os.write(terminal.port, b"c\n")
    assert terminal.finish() == 0
    assert lexibot.run("lexicon", meanings=5).digest in terminal.text


@pytest.mark.parametrize("pause", [("--step",), ("--pace", 60)])
def test_ctrl_c_stops_a_pause_while_several_acts_are_waiting(pause):
    terminal = Terminal("run", "lexicon", "--on", "micropython", *pause)
    terminal.wait_for("1 exchange")
    terminal.process.send_signal(signal.SIGINT)
    assert terminal.finish() == 1
    assert "lexibot resume" in terminal.text
    assert terminal.received.rfind(b"\x1b[?25h") > terminal.received.rfind(b"\x1b[?25l")  # cursor


def test_a_study_on_a_terminal_counts_its_runs():
    terminal = Terminal("run", "oneway", "--trials", 20, "--seed", 5, "--runs", 2)
    assert terminal.finish() == 0
    assert "Run 2 of 2, seed 6: " in terminal.text
    assert "of 2 runs" in terminal.text


def test_a_large_team_fits_the_screen_and_a_lost_robot_stays_on_it():
    class Looking(lexibot.Watcher):
        def started(self, scene):
            dashboard = Dashboard(scene, "", "a hint")
            dashboard.add_fault(Fault(0, 0, "robot-39", "lost", ""))
            console = Console(width=80, color_system=None)
            with console.capture() as self.screen:
                console.print(dashboard.picture(80, 24))

    looking = Looking()
    lexibot.run("lexicon", robots=40, meanings=30, random_pairs=1, max_rounds=1, watcher=looking)
    lines = looking.screen.get().splitlines()
    assert len(lines) <= 24
    assert any(line.startswith("robot-39") and "lost 1 fault" in line for line in lines)
