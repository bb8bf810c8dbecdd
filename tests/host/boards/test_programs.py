"""Users' programs, as they are read and as they are flashed."""

from pathlib import Path

import pytest

import lexibot
from lexibot.boards.programs import read_programs
from support.cli import lexibot as command
from support.cli import lexibot_json
from support.worlds import EXAMPLES, rows_of, written


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("def show_sucess(): pass", "line 2: nothing uses show_sucess; did you mean show_success"),
        ("def showSuccess(): pass", "did you mean show_success"),
        ("def Loop(): pass", "did you mean loop"),
        ("def emti(signal): pass", "did you mean emit"),
        ("def start_trail(): pass", "did you mean start_trial"),
        ("HOOK_SECOND = 5", "did you mean HOOK_SECONDS"),
        ("def emit(): pass", r"line 2: .*write `def emit\(signal\):`"),
        ("def stop(motor): pass", r"write `def stop\(\):`; if it is no hook"),
        ("def detect(*, pin): pass", r"write `def detect\(\):`"),
        ("async def loop(): pass", r"write `def loop\(\):`"),
    ],
)
def test_a_hook_that_would_never_run_is_refused(source, advice):
    with pytest.raises(lexibot.BadInput, match=advice):
        read_programs(written("rover.py", f"# a rover\n{source}\n"))


@pytest.mark.parametrize(
    "source",
    [
        "def sensor(): pass\ndef sense(): return sensor()",
        "def _sence(): pass",
        "def step(): pass\ndef stop_motors(): pass\ndef time(): pass",
        "def emit(signal, ms=40): pass\ndef perform(*arguments): pass",
        "sensor = loops = 3",
    ],
)
def test_names_that_only_resemble_hooks_are_accepted(source):
    assert read_programs(written("rover.py", source)).sources == {"program.py": source.encode()}


@pytest.mark.parametrize("example", ["lookout.py", "rover.py"])
def test_the_examples_are_accepted(example):
    assert read_programs(EXAMPLES / example).names == [example]


@pytest.mark.parametrize(
    ("modules", "advice"),
    [
        (["unused.py"], "nothing imports unused.py"),
        (["motors.py", "lib/motors.py"], "two files of the program are named motors.py"),
        (["rover.py"], "two files"),
        (["my-motors.py"], "cannot import my-motors.py"),
        (["motors.txt"], "cannot import motors.txt"),
        *(([f"{name}.py"], "needs the name") for name in ("json", "main", "program", "lexicore")),
    ],
)
def test_a_module_that_would_not_work_is_refused(modules, advice):
    Path("lib").mkdir()
    files = [written(name, "import motors\n") for name in ("rover.py", *modules)]
    with pytest.raises(lexibot.BadInput, match=advice):
        read_programs(files)


def test_flash_and_boards_say_what_a_robot_holds(board):
    written("motors.py", "def stop(): pass\n")
    written("rover.py", "from motors import stop\nsense = 3\ndef perform(action): pass\n")
    written("idle.py", "from lexicore.player import Player\n\nclass Rule(Player):\n  pass\n")
    options = ("--name=ada", "--program=rover.py", "--program=motors.py", "--rule=idle.py")
    assert "rover.py has the hooks perform, stop" in command("flash", *options).stdout
    [again] = lexibot.flash()
    assert (again.changed, again.program, again.hooks) == (False, "rover.py", ["perform", "stop"])
    listing = "ada has the program rover.py + motors.py (perform, stop); the rule idle.py"
    assert listing in command("boards").stdout

    lexibot.flash(program=written("other.py", "def loop(): pass\n"))
    assert "motors.py" not in board.files()
    [held] = lexibot_json("boards")["boards"]
    assert (held["program"], held["modules"], held["rules"]) == ("other.py", [], ["idle.py"])

    lexibot.flash(clean=True)
    [held] = lexibot.list_boards()
    assert (held.program, held.rules, held.radio) == (None, [], None)


def test_a_program_that_does_not_load_stops_only_a_run_that_needs_it(new_board):
    new_board(), new_board()
    with pytest.raises(lexibot.FlashFailed):
        lexibot.flash(program=written("broken.py", "print('hello')\n1 / 0\n"))
    run = lexibot.run("oneway", trials=3, on="boards")
    assert run.digest == lexibot.run("oneway", trials=3).digest
    problem = "broken.py, line 2, in <module>: ZeroDivisionError"
    assert any(fault.detail.startswith(problem) for fault in rows_of(run.log, "faults"))
    with pytest.raises(lexibot.BadInput, match=problem):
        lexibot.run("oneway", world="sensors", states=4, actions=2, on="boards")
