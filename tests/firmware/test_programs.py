"""A robot's own program, once the host has gone."""

import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
import serial

import lexibot
from lexibot.benches.processes import ProcessBench
from lexibot.inputs.prepare import prepare
from lexibot.links.connection import Connection
from lexibot.links.program import save_tables
from lexibot.util.micropython import find_micropython
from lexicore.wire import messages as m
from support.worlds import EXAMPLES, rows_of, written

PATIENCE = 120

DIARY = """
def loop():
    with open("{folder}/diary", "a") as diary:
        diary.write("x")
    if {fails}:
        raise OSError("the bumper is stuck")
"""


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def bench():
    with closing(ProcessBench()) as processes:
        yield processes


def on_robot(bench, name, expression):
    """What a fresh MicroPython prints in the robot's folder."""
    script = f"import sys\nfrom lexiboard import language\nwords = language.load()\n{expression}"
    done = subprocess.run(
        [find_micropython(), "-c", script],
        cwd=bench.firmware.parent / name,
        env={"MICROPYPATH": f"{bench.firmware}:.frozen"},
        capture_output=True,
        text=True,
    )
    return (done.stdout + done.stderr).strip()


def test_one_robot_understands_what_another_says(bench):
    assert lexibot.run("lexicon", robots=2, rule="aco", feedback="pointing", bench=bench).solved
    signals = on_robot(bench, "robot-0", "print([words.signal_for(m) for m in range(4)])")
    meanings = on_robot(bench, "robot-1", f"print([words.meaning_of(s) for s in {signals}])")
    assert meanings == "[0, 1, 2, 3]"
    assert "has 0 to 3, not 4" in on_robot(bench, "robot-0", "words.signal_for(4)")
    assert "learned as a player" in on_robot(bench, "robot-0", "words.action_for(0)")


def test_a_robot_keeps_its_meanings_names_until_the_next_run(bench):
    names = ["food", "danger, near", "größe 🍎" * 4]
    robot = Connection(bench.connect(prepare("lexicon", {"robots": 2}))[0].link, 30)
    robot.ask(m.SETUP, b"\3\5lexicon.aco")
    robot.ask(m.START, bytes(6))
    save_tables(robot, names)
    by_name = on_robot(bench, "robot-0", f"print([words.signal_for(name) for name in {names}])")
    assert by_name == on_robot(bench, "robot-0", "print([words.signal_for(n) for n in range(3)])")
    assert on_robot(bench, "robot-0", "print(words.names[2])") == names[2]
    unknown = on_robot(bench, "robot-0", "words.signal_for('cat')")
    assert "no meaning is named cat; the language has food, " in unknown
    save_tables(robot)
    assert "has no names" in on_robot(bench, "robot-0", "words.signal_for('food')")


def test_the_sender_s_signals_lead_the_receiver_along_the_chain(bench):
    assert lexibot.run("oneway", states=3, rule="q", trials=400, bench=bench).solved
    signals = on_robot(bench, "sender", "print([words.signal_for(s) for s in range(3)])")
    actions = on_robot(bench, "receiver", f"print([words.action_for(s) for s in {signals}])")
    assert actions == "[0, 1, 2]"


def test_a_robot_has_no_word_until_it_has_learned_one(bench):
    lexibot.run("oneway", rule="q", learning="off", trials=1, max_steps=1, bench=bench)
    assert on_robot(bench, "sender", "print(words.signal_for(0))") == "None"
    tie = "words.agent.table.put(0, 0, 0); print(words.signal_for(0))"
    assert on_robot(bench, "sender", tie) == "1"
    (bench.firmware.parent / "sender" / "lexibot.tables").unlink()
    assert on_robot(bench, "sender", "print(words)") == "None"


def test_a_board_without_a_program_loads_no_code_for_one(bench):
    lexibot.run("lexicon", robots=2, max_rounds=1, bench=bench)
    boot = (
        "from lexiboard.board import BoardRobot; BoardRobot(); "
        "print('lexiboard.hooks' in sys.modules)"
    )
    assert on_robot(bench, "robot-0", boot) == "False"
    (bench.firmware.parent / "robot-0" / "program.py").touch()
    assert on_robot(bench, "robot-0", boot) == "True"


def test_loop_runs_only_outside_a_run():
    class Dawdler(lexibot.Watcher):
        def started(self, scene):
            Path("diary").unlink(missing_ok=True)
            time.sleep(3.5)
            assert not Path("diary").exists()

    program = written("diary.py", DIARY.format(folder=Path.cwd().as_posix(), fails=False))
    with closing(ProcessBench(program)) as bench:
        lexibot.run("oneway", trials=1, bench=bench, watcher=Dawdler())
        wait_for(lambda: Path("diary").exists() and Path("diary").stat().st_size > 4)


def test_a_loop_that_fails_stops_and_the_robot_says_why():
    program = written("diary.py", DIARY.format(folder=Path.cwd().as_posix(), fails=True))
    with closing(ProcessBench(program)) as bench:
        links = bench.connect(prepare("oneway", {}))
        wait_for(lambda: Path("diary").exists() and Path("diary").read_text() == "xx")
        bench.connect = lambda experiment: links
        run = lexibot.run("oneway", trials=1, bench=bench)
    problems = [fault.detail for fault in rows_of(run.log, "faults") if fault.kind == "program"]
    assert problems == ["diary.py, line 6, in loop: OSError: the bumper is stuck"] * 2
    assert Path("diary").read_text() == "xx"


@pytest.mark.pico
def test_the_example_uses_a_learned_word_after_a_power_cut(flashed_pico):
    lookout, other = flashed_pico(), flashed_pico()
    lexibot.flash(lookout.port, name="lookout", program=EXAMPLES / "lookout.py")
    ports = [lookout.port, other.port]
    words = set()
    for seed in range(10):  # until a second language shows that the word is no constant
        run = lexibot.run("lexicon", port=ports, meanings="food,water,home,danger", seed=seed)
        assert run.solved
        home = run.tables[0][2].argmax()
        lookout.power_cut()
        time.sleep(1)  # opening the port then discards whatever was said before the cut
        with serial.Serial(lookout.port, timeout=PATIENCE) as port:
            assert port.read_until(b"signal ").endswith(b"signal ")
            assert port.readline() == b"%d\r\n" % home
        words.add(home)
        if len(words) > 1:
            break
    assert len(words) > 1


@pytest.mark.pico
def test_a_program_that_never_finishes_loading_leaves_the_robot_answering(flashed_pico):
    pico = flashed_pico()
    stuck = written("stuck.py", "import time\nwhile time:\n    time.sleep(1)\n")
    with pytest.raises(lexibot.LexibotError, match="took more than 5 s to load"):
        lexibot.flash(pico.port, program=stuck)
    assert lexibot.list_boards(pico.port)[0].state == "ready"
