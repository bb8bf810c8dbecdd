"""The requests that call a program's hooks, on the real firmware, by cable and by radio."""

import signal
import struct
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

import lexibot
from lexibot.benches.loopback import LoopbackBench
from lexibot.benches.processes import ProcessBench
from lexibot.inputs.prepare import prepare
from lexibot.links import program
from lexibot.links.connection import Connection, OutOfStep, RobotFailed
from lexibot.links.serial import SerialLink
from lexibot.settings.where import Where
from lexicore.wire import messages as m
from lexicore.wire.remote import RemotePlayer
from lexicore.wire.robot import Robot
from support.cable import wait_until
from support.worlds import rows_of, written

SETUP = b"\4\4lexicon.aco"
# Each robot notes its calls in a diary of its own; a file that they share is the air.
VOICE = """
import os, time
AIR = "{folder}/air"

def note(call):
    with open("{folder}/" + os.getcwd().split("/")[-1], "a") as diary:
        diary.write(call + "\\n")

def emit(signal):
    note("emit %d" % signal)
    with open("draft", "w") as air:
        air.write(str(signal))
    os.rename("draft", AIR)

def detect():
    note("detect")
    while "air" not in os.listdir("{folder}"):
        time.sleep_ms(2)
    with open(AIR) as air:
        heard = eval(air.read())
    os.remove(AIR)
    return heard

def stop():
    note("stop")
"""


def voice(more=""):
    return written("voice.py", VOICE.format(folder=Path.cwd().as_posix()) + more)


def diary(robot="robot-0"):
    return Path(robot).read_text().splitlines() if Path(robot).exists() else []


def sound(text):
    Path(written("draft", text)).rename("air")


class Pair:
    """Two robots that a host has set up."""

    def __init__(self, bench):
        self.bench = bench
        links = [robot.link for robot in bench.connect(prepare("lexicon", {"robots": 2}))]
        self.first, self.second = (Connection(link, 30) for link in links)
        for connection in (self.first, self.second):
            connection.ask(m.SETUP, SETUP)


@pytest.fixture
def pair_with():
    def start(files, link="serial"):
        bench = ProcessBench(files) if link == "serial" else LoopbackBench(Where(program=files))
        return Pair(benches.enter_context(closing(bench)))

    with ExitStack() as benches:
        yield start


both_links = pytest.mark.parametrize("link", ["serial", "udp"])


@both_links
def test_the_listener_listens_before_the_speaker_emits(pair_with, link):
    pair = pair_with(voice(), link)
    for sent in (3, 0):
        program.begin_detecting(pair.second, 4)  # detect() waits for ever, so it did not block this
        program.emit(pair.first, sent)
        assert program.detected(pair.second) == sent
    assert diary("robot-0") == ["stop", "emit 3", "emit 0"]
    assert diary("robot-1") == ["stop", "detect", "detect"]


def test_nothing_and_a_signal_that_the_run_lacks_are_missed(pair_with):
    listener = pair_with(voice()).first
    for heard in ("None", "4", "-1", "1000"):
        program.begin_detecting(listener, 4)
        sound(heard)
        assert program.detected(listener) is None


class Faulty:
    """Sends each frame twice, and loses a reply whenever `deaf` says so."""

    def __init__(self, link):
        self.link, self.address = link, link.address
        self.deaf = lambda frame: False

    def send(self, frame):
        self.link.send(frame)
        self.link.send(frame)

    def receive(self, timeout):
        frame = self.link.receive(timeout)
        return None if frame and self.deaf(frame) else frame


@both_links
def test_repeated_frames_call_no_hook_twice(pair_with, link):
    pair = pair_with(voice(), link)
    pair.first.link, pair.second.link = Faulty(pair.first.link), Faulty(pair.second.link)
    program.begin_detecting(pair.second, 4)
    program.emit(pair.first, 2)
    assert program.detected(pair.second) == 2
    assert (diary("robot-0"), diary("robot-1")) == (["stop", "emit 2"], ["stop", "detect"])


@both_links
def test_a_listener_whose_reply_was_lost_is_not_taken_to_listen_still(pair_with, link):
    pair = pair_with(voice(), link)
    pair.second.link = faulty = Faulty(pair.second.link)

    def lose_the_first(frame):
        faulty.deaf = lambda frame: False
        sound("None")  # so its detect() gives up
        return True

    faulty.deaf = lose_the_first
    program.begin_detecting(pair.second, 4)
    program.emit(pair.first, 1)
    assert program.detected(pair.second) == 1


@both_links
def test_a_listener_that_reboots_has_missed_the_signal(pair_with, link):
    pair = pair_with(voice(), link)
    program.begin_detecting(pair.second, 4)
    listener = Connection(pair.bench.find("robot-1"), 30)
    with pytest.raises(OutOfStep):
        program.detected(listener)
    listener.ask(m.SETUP, SETUP)
    assert program.detected(listener) is None


@pytest.mark.parametrize(
    ("heard", "cause"),
    [
        ("1 // 0", r"voice.py, line 20, in detect: ZeroDivisionError"),
        ("'high'", r"voice.py, detect\(\): it returned 'high' in place of a signal's number"),
        ("True", "it returned True"),
    ],
)
def test_a_failure_of_detect_stops_the_robot_and_reaches_the_host(pair_with, heard, cause):
    listener = pair_with(voice()).first
    program.begin_detecting(listener, 4)
    sound(heard)
    with pytest.raises(RobotFailed, match=cause):
        program.detected(listener)
    assert diary() == ["stop", "detect", "stop"]


@pytest.mark.parametrize(
    ("hook", "request_it"),
    [
        ("perform(action): 1 // 0", lambda robot: program.perform(robot, 1)),
        ("emit(signal): raise SystemExit", lambda robot: program.emit(robot, 1)),
        ("start_trial(): 1 // 0", program.start_trial),
        ("sense(): return 9", lambda robot: program.sense_state(robot, 4)),
        ("sense(): return 'goal'", lambda robot: program.sense_meaning(robot, 4)),
        ("show_success(): 1 // 0", lambda robot: robot.ask(m.CHECK, bytes((m.SPOKE + 1,)))),
    ],
)
def test_a_robot_stops_after_any_hook_fails(pair_with, hook, request_it):
    robot = pair_with(voice(f"def {hook}")).first
    with pytest.raises(RobotFailed, match=r"voice\.py, "):
        request_it(robot)
    assert diary() == ["stop", "stop"]


def test_a_stop_that_fails_hides_no_error_and_costs_no_tables(pair_with):
    more = (
        "jammed = []\ndef perform(a): jammed.append(1 // a); 1 // 0\ndef stop(): [0][len(jammed)]"
    )
    pair = pair_with(voice(more))
    with pytest.raises(RobotFailed, match=r"ZeroDivisionError.*stop\(\) then failed.*IndexError"):
        program.perform(pair.first, 1)
    program.save_tables(pair.first)
    assert "IndexError" in program.take_prints(pair.first)[0]
    assert pair.first.describe()["tables"]["rule"] == "lexicon.aco"


@both_links
def test_a_robot_stops_when_told_at_the_end_of_a_run_and_on_ctrl_c(pair_with, link):
    pair = pair_with(voice(), link)
    program.stop_robot(pair.first.link)
    wait_until(lambda: len(diary()) >= 2)
    pair.first.hello()
    Path("robot-0").unlink()
    program.save_tables(pair.first)
    assert diary() == ["stop"]
    process = pair.bench.robots["robot-0"].process
    process.send_signal(signal.SIGINT)
    process.wait()
    assert diary() == ["stop", "stop"]


def test_a_robot_stops_when_a_host_interrupts_its_loop(pair_with):
    pair = pair_with(voice("def loop(): note('loop')"))
    program.stop_robot(pair.first.link, release=True)
    program.stop_robot(pair.second.link)
    wait_until(lambda: "loop" in diary())
    pair.first.hello()
    assert diary()[-2:] == ["loop", "stop"]
    assert "loop" not in diary("robot-1")


def test_a_speaker_emits_in_an_act_that_it_plays_directly():
    run = lexibot.run(
        "lexicon", robots=2, max_rounds=6, on="micropython", link="udp", program=voice()
    )
    for place in (0, 1):
        said = [f"emit {e.signal}" for e in rows_of(run.log, "exchanges") if e.speaker == place]
        assert [call for call in diary(f"robot-{place}") if call != "stop"] == said != []
    assert run.digest == lexibot.run("lexicon", robots=2, max_rounds=6).digest


def test_a_robot_says_what_it_senses_as_its_twin_does(pair_with):
    robot, twin = pair_with(voice("def sense(): return 2")).first, Robot()
    twin.respond(m.SETUP, SETUP)
    players = RemotePlayer(robot.ask, 4), RemotePlayer(twin.respond, 4)
    for player in players:
        player.ask(m.START, struct.pack("<3H", 5, 0, 0))
    said = [player.say(program.sense_meaning(robot, 4)) for player in players]
    assert said == [twin.agent.signal_for(2)] * 2
    before = twin.agent.table.get(2, said[0])
    for player in players:
        player.after_speaking(True)
    assert players[0].check() == players[1].check()
    assert twin.agent.table.get(2, said[0]) > before


@both_links
def test_prints_reach_the_host_once(pair_with, link):
    written("motors.py", "def drive(n):\n    print('größe', n, '{}', sep='|', flush=True)\n")
    main = "import motors\nprint('up')\ndef perform(n): motors.drive(n); print('\\x1b[2J' * n)"
    files = [written("main.py", main), "motors.py"]
    robot = pair_with(files, link).first
    program.perform(robot, 9)
    assert program.take_prints(robot) == ["up", "größe|9|{}", r"\x1b[2J" * 9]
    assert program.take_prints(robot) == []


def test_of_a_flood_of_prints_the_last_are_kept(pair_with):
    robot = pair_with(voice("def start_trial():\n    for i in range(5000): print(i)")).first
    program.start_trial(robot)
    first, *rest = program.take_prints(robot)
    assert first.startswith("[...]")
    assert 300 < len(rest) < 500
    assert rest == [str(i) for i in range(5000 - len(rest), 5000)]


def test_an_error_names_the_users_own_file_and_line(pair_with):
    written(
        "my_program.py", "\ufeff# motors\r\n\r\ndef drive():\r\n    raise OSError('jammed')\r\n"
    )
    main = written("rover.py", "from my_program import drive\n\ndef perform(n):\n\n    drive()\n")
    with pytest.raises(RobotFailed) as failure:
        program.perform(pair_with([main, "my_program.py"]).first, 0)
    assert str(failure.value).endswith(
        " my_program.py, line 4, in drive: OSError: jammed (from rover.py, line 5, in perform)"
    )


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1\n1 // 0\n", "broken.py, line 2, in <module>: ZeroDivisionError"),
        ("import motors\n", "no module named 'motors'; give each module"),
        ("HOOK_SECONDS = 'long'\n", "HOOK_SECONDS must be a number"),
    ],
)
def test_a_run_that_is_given_a_program_needs_it_to_load(source, cause):
    with pytest.raises(lexibot.BadInput, match=f"the program does not load: .*{cause}"):
        lexibot.run("lexicon", on="micropython", program=written("broken.py", source), log="log")
    assert not Path("log").exists()


def test_a_missing_hook_is_refused_with_its_cause():
    program.ProgramStatus("a.py", ("emit",), loaded=True).require("ada", "emit", "speak")
    with pytest.raises(lexibot.BadInput, match=r"ada cannot speak: .* defines emit\(\)"):
        program.ProgramStatus().require("ada", "emit", "speak")
    with pytest.raises(lexibot.BadInput, match=r"does not load: a\.py, line 1"):
        program.ProgramStatus("a.py", problem="a.py, line 1").require("ada", "emit", "speak")


MOTOR = """
from machine import Pin
import time
motor = Pin(14, Pin.OUT)

def loop():
    motor.on()

def perform(action):
    motor.on()
    print("driving", action)
    1 // action

def detect():
    motor.on()
    time.sleep(2)
    motor.off()
    return 1

def stop():
    motor.off()
"""


@pytest.mark.pico
def test_no_motor_is_left_running_on_a_board(flashed_pico):
    pico = flashed_pico()
    lexibot.flash(pico.port, program=written("motor.py", MOTOR))
    with closing(SerialLink(pico.port)) as link:
        robot = Connection(link, 60)
        wait_until(lambda: pico.is_high(14))  # in loop()
        robot.ask(m.SETUP, SETUP)
        assert not pico.is_high(14)

        program.begin_detecting(robot, 4)
        wait_until(lambda: pico.is_high(14))  # so the reply left before detect() ended
        assert program.detected(robot) == 1

        with pytest.raises(RobotFailed, match=r"motor\.py, line 12, in perform: Zero"):
            program.perform(robot, 0)
        assert not pico.is_high(14)

        program.perform(robot, 1)
        assert program.take_prints(robot) == ["driving 0", "driving 1"]
        assert pico.is_high(14)
        link.write(b"\x03")
        wait_until(lambda: not pico.is_high(14))
