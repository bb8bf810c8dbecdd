"""Whatever happens to the cables or the host, a run ends as the undisturbed one does."""

import json
import os
import random
import signal
import subprocess
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import pytest

import lexibot
from lexibot.benches.processes import ProcessBench
from support.cable import cabled, wait_until
from support.cli import COMMAND, lexibot_json
from support.cli import lexibot as cli

TEAM = ("ada", "bo", "cy")
LEXICON = lexibot.Lexicon(robots=3, seed=5, noise=0.05, newcomers=1, patience=5)
ONEWAY = lexibot.Oneway(rule="q", states=4, trials=12, sender_cooling=8, seed=6)
LONG = ["lexicon", "--robots", 3, "--noise", 0.1, "--patience", 120, "--max-rounds", 120]
LONG_RUN = lexibot.Lexicon(robots=3, noise=0.1, patience=120, max_rounds=120)


def faults_in(log):
    with lexibot.RunLog(log) as stored:
        return Counter(fault.kind for fault in stored.faults())


def assert_undisturbed(log, settings):
    with lexibot.RunLog(log) as found, lexibot.RunLog(lexibot.run(settings).log) as expected:
        assert found.outcome == expected.outcome
        assert [row[:-2] for row in found.exchanges()] == [row[:-2] for row in expected.exchanges()]


def start(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize("settings", [LEXICON, ONEWAY], ids=["lexicon", "oneway"])
def test_bad_frames_junk_and_power_cuts(settings):
    chance = random.Random(1)
    with cabled(*TEAM[: settings.robots], faults=0.1) as cables:
        for cable in cables:
            cable.events = dict.fromkeys(chance.sample(range(30, 140), 3), cable.power_cut)
        run = lexibot.run(settings, on="boards")
        assert not any(cable.events for cable in cables)
    assert_undisturbed(run.log, settings)
    assert faults_in(run.log)["retry"] > 10
    assert faults_in(run.log)["reboot"] >= 3


def test_killed_at_50_random_moments():
    chance = random.Random(2)
    with cabled(*TEAM) as cables:
        for _ in range(50):
            begun = Path("run.db").exists()
            process = start(
                *(["resume"] if begun else ["run", *LONG, "--on", "boards", "--log"]), "run.db"
            )
            if chance.random() < 0.2:  # while it starts up
                time.sleep(chance.uniform(0, 0.3))
            else:
                cable = chance.choice(cables)
                moment = cable.requests + chance.randint(1, 45)
                wait_until(lambda: cable.requests >= moment or process.poll() is not None)  # noqa: B023
            process.kill()
            _, errors = process.communicate()
            assert process.returncode == -signal.SIGKILL, errors
        assert faults_in("run.db")["resumed"] >= 5
        assert lexibot_json("resume", "run.db")["exchanges"] == 120 * 3 * 4
    assert_undisturbed("run.db", LONG_RUN)
    assert lexibot.verify("run.db").digest
    assert [path.name for path in Path().glob("run.db*")] == ["run.db"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_says_how_to_resume(stop):
    with cabled(*TEAM) as cables:
        process = start("run", *LONG, "--on", "boards", "--log", "my run.db", text=True)
        cables[0].events[100] = lambda: process.send_signal(stop)
        _, errors = process.communicate()
        assert process.returncode == 1
        assert errors.endswith("Continue with: lexibot resume 'my run.db'\n")
        assert [path.name for path in Path().glob("my run*")] == ["my run.db"]
        lexibot.resume("my run.db")
    assert_undisturbed("my run.db", LONG_RUN)


@pytest.mark.posix
def test_a_full_disk():
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (120_000, 120_000))  # less than the whole log

    process = start("run", *LONG, "--log", "run.db", text=True, preexec_fn=limit_files)
    _, errors = process.communicate()
    assert process.returncode == 1
    assert "cannot write run.db" in errors
    assert "lexibot resume run.db" in errors
    assert 0 < lexibot.verify("run.db").rounds < 120
    lexibot.resume("run.db")
    assert_undisturbed("run.db", LONG_RUN)


def holders_of(device):
    links = (Path("/proc/self/fd", fd) for fd in os.listdir("/proc/self/fd"))  # noqa: PTH208
    return [link for link in links if link.is_symlink() and str(link.readlink()).startswith(device)]


@pytest.mark.parametrize("ports", [[], ["ports/0", "ports/1", "ports/2"]], ids=["found", "given"])
def test_a_robot_returns_under_another_port_name(ports):
    with cabled(*TEAM) as (_, cable, _):
        device = str(cable.port.resolve())

        def replug():
            cable.unplug()
            cable.power_cut()
            threading.Timer(0.3, cable.plug, ["elsewhere"]).start()

        cable.events[45] = replug
        run = lexibot.run(LEXICON, on="boards", port=ports)
        assert not holders_of(f"{device} (deleted)")
    assert_undisturbed(run.log, LEXICON)
    assert faults_in(run.log).keys() >= {"lost", "found"}


@pytest.mark.parametrize("settings", [LEXICON, ONEWAY], ids=["lexicon", "oneway"])
def test_swapped_ports_change_nothing(settings):
    with cabled(*TEAM[: settings.robots]) as (first, second, *_):
        first.events[50] = lambda: first.swap_robots_with(second)
        run = lexibot.run(settings, on="boards")
        assert first.name == "bo"
    assert_undisturbed(run.log, settings)


def test_a_robot_that_stays_away_is_named_and_the_run_resumes_on_other_ports():
    with cabled(*TEAM) as (first, cable, _):
        cable.events[60] = cable.unplug
        ports = [argument for place in "012" for argument in ("--port", f"ports/{place}")]
        errors = cli("run", *LONG, *ports, "--wait", 0.5, "--log", "run.db", status=1).stderr
        assert "the robot bo stayed away for 0.5 s" in errors
        assert "lexibot resume run.db" in errors
        assert "cannot find the robot bo" in cli("resume", "run.db", status=1).stderr
        first.unplug()
        first.plug("new")
        cable.plug("0")
        cli("resume", "run.db")
    assert_undisturbed("run.db", LONG_RUN)


def test_a_port_that_takes_no_data_times_out_and_names_the_robot(monkeypatch):
    monkeypatch.setattr("lexibot.links.serial.WRITE_SECONDS", 0.1)
    with cabled(*TEAM) as (_, cable, _):

        def stick():
            cable.stuck = True
            filler = os.open(cable.port, os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)
            for _ in range(3):  # the kernel frees room as it moves data along
                with suppress(BlockingIOError):
                    while os.write(filler, b"x"):
                        pass
                time.sleep(0.02)
            os.close(filler)

        cable.events[40] = stick
        with pytest.raises(lexibot.LexibotError, match="the robot bo stayed away"):
            lexibot.run(LEXICON, on="boards", wait=0, log="run.db")
    with lexibot.RunLog("run.db") as log:
        assert any(f.robot == "bo" and "takes no more data" in f.detail for f in log.faults())


def test_the_largest_table_is_restored_through_a_63_byte_buffer():
    settings = lexibot.Lexicon(robots=2, meanings=64, rule="aco", max_rounds=4)
    with cabled("ada", "bo", buffer=63) as (cable, _):
        cable.events[200] = cable.power_cut
        run = lexibot.run(settings, on="boards")
        assert not {1, 2, 3, 4, 5, 13} & set(cable.sent)
    assert_undisturbed(run.log, settings)
    assert faults_in(run.log)["reboot"] == 1


def test_two_robots_with_one_name_stop_the_run():
    with cabled("ada", "bo", "ada"):
        errors = cli("run", "lexicon", "--on", "boards", status=1).stderr
    assert "ports/0 and " in errors
    assert "ports/2 are both named ada" in errors
    assert not list(Path().glob("runs/*"))


def test_a_robot_that_disagrees_with_its_twin_is_reported():
    with cabled("ada", "bo") as (_, cable):
        rule = Path("firmware/lexicore/rules/lexicon/aco.py")
        rule.write_text(rule.read_text().replace(">> 15", ">> 15 & ~1"))
        cable.power_cut()
        errors = cli(
            "run", "lexicon", "--rule", "aco", "--on", "boards", "--log", "x", status=1
        ).stderr
    assert "disagrees with its twin" in errors
    assert faults_in("x")["disagreement"]
    assert lexibot.verify("x").rounds == 0


def test_two_teams_share_a_hub_but_not_a_port_or_a_log():
    class Intruder(lexibot.Watcher):
        def started(self, scene):
            self.port = cli(
                "run", "oneway", "--port", "ports/0", "--port", "ports/2", status=1
            ).stderr
            self.log = cli("resume", "first.db", "--on", "virtual", status=1).stderr
            self.other = lexibot_json(
                "run", "oneway", "--trials", 3, "--robot", "di", "--robot", "cy"
            )

    intruder = Intruder()
    with cabled("ada", "bo", "cy", "di"):
        lexibot.run(ONEWAY, robot=["bo", "ada"], log="first.db", watcher=intruder)
    assert "ports/0 is in use" in intruder.port
    assert "another Lexibot is working on first.db" in intruder.log
    assert_undisturbed("first.db", ONEWAY)
    with lexibot.RunLog(intruder.other["log"]) as log:
        assert [member.name for member in log.robots] == ["di", "cy"]


def test_a_study_survives_a_kill():
    with cabled(*TEAM) as cables:
        process = start(
            "run", "lexicon", "--on", "boards", "--runs", 6, "--seed", 40, "--log", "study"
        )
        cables[0].events[250] = process.kill
        process.communicate()
        assert 0 < len(list(Path("study").glob("*.sqlite"))) < 6
        summary = lexibot_json("resume", "study")
    simulated = lexibot.simulate("lexicon", runs=6, seed=40, robots=3)
    assert [run["digest"] for run in summary["results"]] == list(simulated["digest"])
    rows = Path("study/summary.csv").read_text().splitlines()
    assert [row.split(",")[0] for row in rows] == ["seed", *map(str, range(40, 46))]
    assert json.loads(Path("study/study.json").read_text())["format"] == 2


def test_a_micropython_process_that_dies_is_replaced():
    class Killer(lexibot.Watcher):
        def round_ended(self, played):
            if played.round == 1:
                bench.robots["robot-1"].process.kill()

    with closing(ProcessBench()) as bench:
        run = lexibot.run(LEXICON, bench=bench, watcher=Killer())
    assert_undisturbed(run.log, LEXICON)
    assert faults_in(run.log)["found"] == 1
