"""Signals and meanings that robots' programs make and sense, on MicroPython processes.

A file that the robots share stands in for the air. test_room.py has real tones.
"""

import csv
from contextlib import closing
from pathlib import Path

import pytest

import lexibot
from lexibot.benches.processes import ProcessBench
from support import cli
from support.logs import AfterRounds

PROGRAM = """
import os, random, time

def note(text):
    with open(HERE + "/notes", "a") as file:
        file.write(text + "\\n")

def emit(signal):
    note("emit")
    with open(HERE + "/new", "w") as file:
        file.write(str(signal))
    os.rename(HERE + "/new", HERE + "/air")

def detect():
    while "air" not in os.listdir(HERE):
        time.sleep_ms(1)
    with open(HERE + "/air") as file:
        signal = int(file.read())
    os.remove(HERE + "/air")
    note("heard")
    return HEARD

def stop():
    note("stop")
"""
SENSOR = """
import os, random

def start_trial():
    with open(HERE + "/object", "w") as file:
        file.write(str(random.randrange(3)))

def sense():
    with open(HERE + "/object") as file:
        return SENSED
"""
UNRELIABLE = "random.choice((signal,) * 8 + (None, 0))"


def program(source=PROGRAM, heard=UNRELIABLE, sensed="int(file.read())"):
    source = source.replace("HEARD", heard).replace("SENSED", sensed)
    Path("program.py").write_text(f"HERE = {str(Path.cwd())!r}\n{source}")
    return {"on": "micropython", "program": "program.py"}


def notes(*wanted):
    return [note for note in Path("notes").read_text().split() if note in wanted]


@pytest.mark.parametrize("link", ["serial", "udp"])
@pytest.mark.parametrize(
    "settings",
    [
        lexibot.Lexicon(robots=4, meanings=3, max_rounds=6, medium="physical"),
        lexibot.Lexicon(
            meanings=3, max_rounds=6, medium="physical", topology="arena", range=0.6, priors="3,2,1"
        ),
        lexibot.Oneway(states=3, trials=15, medium="physical"),
        lexibot.Oneway(world="gym:FrozenLake-v1", trials=12, medium="physical"),
    ],
    ids=["lexicon", "arena with priors", "chain", "live world"],
)
def test_twins_learn_from_what_was_heard_and_the_log_verifies(settings, link):
    run = lexibot.run(settings, link=link, **program())
    rows = lexibot.load(run).exchanges
    assert notes("emit", "heard") == ["emit", "heard"] * run.exchanges
    assert ((rows["heard"] == rows["signal"]) | (rows["heard"] <= 0)).all()
    assert 0 < (rows["heard"] == -1).sum() < len(rows)
    assert lexibot.verify(run).digest == run.digest


def test_a_medium_that_changes_nothing_gives_the_seeds_run():
    run = lexibot.run("lexicon", medium="physical", **program(heard="signal"))
    assert run.digest == lexibot.run("lexicon").digest


def test_deaf_robots_hear_nothing_and_the_export_leaves_it_empty():
    run = lexibot.run("lexicon", medium="physical", max_rounds=3, **program(heard="None"))
    rows = list(csv.DictReader(cli.lexibot("export", run.log).stdout.splitlines()))
    assert {(row["heard"], row["guess"]) for row in rows} == {("", "")}
    assert (run.solved, run.understood) == (False, 0)


def test_an_interrupted_run_stops_every_robot_and_resumes_from_its_log():
    settings = lexibot.Lexicon(robots=3, max_rounds=5, patience=5, medium="physical")

    def interrupt_and_forget(log):
        Path("notes").unlink()
        raise KeyboardInterrupt

    watcher = AfterRounds(2, interrupt_and_forget)
    with closing(ProcessBench(program()["program"])) as bench:
        with pytest.raises(KeyboardInterrupt):
            lexibot.run(settings, log="a.sqlite", watcher=watcher, bench=bench)
        assert notes("stop") == ["stop"] * 3
    before = lexibot.load("a.sqlite").exchanges
    run = lexibot.resume("a.sqlite", **program())
    assert (lexibot.load(run).exchanges[: len(before)] == before).all()
    assert lexibot.verify(run).rounds == 5


@pytest.mark.parametrize("link", ["serial", "udp"])
@pytest.mark.parametrize("settings", [lexibot.Lexicon(), lexibot.Oneway(states=3, trials=4)])
def test_in_an_ordinary_run_each_word_is_made_and_nothing_changes(settings, link):
    buzzer = program(PROGRAM.split('    with open(HERE + "/new"')[0])
    run = lexibot.run(settings, link=link, **buzzer)
    assert len(notes("emit")) == run.exchanges
    assert run.digest == lexibot.run(settings).digest


def test_what_a_hook_prints_reaches_the_view_and_the_log():
    program("def emit(signal):\n    print('saying', signal)\n")
    where = ("--on", "micropython", "--program", "program.py")
    done = cli.lexibot("run", "oneway", "--states", 2, "--trials", 2, *where, "--log", "a.sqlite")
    log = lexibot.load("a.sqlite")
    said = [f"saying {signal}" for signal in log.exchanges["signal"]]
    assert list(log.faults[log.faults["kind"] == "print"]["detail"]) == said
    assert f"sender: {said[0]}" in done.stderr
    assert "Faults" not in done.stdout


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run lexicon --medium physical", "no program that defines emit()"),
        ("run lexicon --world sensors", "no program that defines sense()"),
        ("run oneway --medium physical --noise 0.1", "does not go with --medium"),
        ("simulate lexicon --medium physical", "lexibot calibrate"),
        ("simulate lexicon --world sensors", "cannot be simulated"),
        ("calibrate --signals 4 --out room.csv", "no program that defines emit()"),
    ],
)
def test_what_cannot_work_is_refused(command, cause):
    assert cause in cli.refusal(*command.split())
    assert not list(Path().rglob("*.sqlite"))


def test_calibration_counts_what_each_robot_hears():
    program(heard="(0, None, 1)[signal]")
    where = ("--on", "micropython", "--program", "program.py", "--robots", 3)
    found = cli.lexibot_json("calibrate", "--signals", 3, "--repeats", 4, "--out", "r.csv", *where)
    assert Path("r.csv").read_text() == "signal,heard,count\n0,0,12\n1,,12\n2,1,12\n"
    assert [found[key] for key in ("sent", "right", "misheard", "missed")] == [36, 12, 12, 12]


@pytest.mark.parametrize(("medium", "link"), [("relayed", "udp"), ("physical", "serial")])
def test_robots_agree_on_meanings_that_they_sense(medium, link):
    robots = program(PROGRAM + SENSOR if medium == "physical" else SENSOR, heard="signal")
    settings = lexibot.Lexicon(robots=3, meanings=3, world="sensors", medium=medium)
    run = lexibot.run(settings, link=link, **robots)
    rows = lexibot.load(run).exchanges
    assert run.solved
    assert (rows["meaning"] == rows["sensed"]).all()
    assert lexibot.verify(run).digest == run.digest
    assert run.digest in lexibot.report(run).read_text("utf-8")


def test_a_guess_is_right_if_it_is_what_the_listener_senses():
    robots = program(SENSOR, sensed="random.randrange(3)")
    run = lexibot.run("lexicon", meanings=3, world="sensors", max_rounds=4, **robots)
    log = lexibot.load(run)
    rows = log.exchanges
    assert (rows["meaning"] != rows["sensed"]).any()
    assert log.rounds["successes"].sum() == (rows["guess"] == rows["sensed"]).sum()
    assert lexibot.verify(run).digest == run.digest


def test_a_sweep_on_robots_may_use_physical_signals():
    robots = program(heard="signal")
    sweep = lexibot.sweep("lexicon", robots=[2, 3], medium="physical", **robots)
    assert sweep["digest"][1] == lexibot.run("lexicon", robots=3).digest
    with pytest.raises(lexibot.BadInput, match="does not repeat"):
        lexibot.replay(sweep.folder, 0, 0, **robots)


def test_a_run_is_resumed_with_its_own_program_from_any_folder(monkeypatch):
    def interrupt(log):
        raise KeyboardInterrupt

    watcher, robots = AfterRounds(1, interrupt), program(heard="signal")
    with pytest.raises(KeyboardInterrupt):
        lexibot.run("lexicon", medium="physical", log="a.sqlite", watcher=watcher, **robots)
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert lexibot.resume("../a.sqlite").digest == lexibot.run("lexicon").digest
