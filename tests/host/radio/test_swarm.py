"""`swarm`: robots with no host as MicroPython processes, and listening to them over time."""

import json
import os
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

import lexibot
from lexibot.radio.keys import enlist, team_path
from support import cli
from support.radio import eventually

pytestmark = pytest.mark.posix

MY_RULE = Path(__file__).parents[3] / "examples" / "my_rule.py"


@pytest.fixture(autouse=True)
def own_temporary_folder(isolated, monkeypatch):
    Path("temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("temp").absolute()))
    monkeypatch.setattr(tempfile, "tempdir", None)


def robot_processes():
    listing = subprocess.run(["ps", "-Awwo", "args"], capture_output=True, text=True).stdout
    return listing.count(str(Path("temp").absolute()))


def files_left():
    places = [*Path("temp").iterdir(), *team_path(None).parent.glob("*"), *Path().glob("*-*")]
    return sorted(path.name for path in places)


@pytest.fixture
def start():
    """Start a command, and wait until it has heard its robots."""
    started = []

    def start(*arguments):
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        started.append(subprocess.Popen([*cli.COMMAND, *map(str, arguments)], text=True, **pipes))
        assert "Ctrl-C stops" in started[-1].stderr.readline()
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_one_command_starts_shows_and_records_a_swarm():
    options = ["--robots=3", "--meanings=food,water,home", "--pace=0.05", "--log=log", "--json"]
    done = cli.lexibot("swarm", "--until-agreed", "--seconds=60", *options)
    heard, record = json.loads(done.stdout), lexibot.load("log")
    assert "cannot be repeated" in done.stderr
    assert re.search(r"3 robots, \d settled, \d+% understood.*; words: ", done.stderr)
    assert (heard["agreed"], sorted(heard["lexicon"])) == (True, [0, 1, 2])
    assert (record.meanings, record.ended) == (["food", "water", "home"], True)
    assert record.agreed_at == record.seconds == heard["seconds"]
    assert record.at(record.seconds).lexicon == heard["lexicon"]
    assert (record.settings["rule"], record.settings["pace"]) == ("exclusive", 0.05)
    assert (robot_processes(), files_left()) == (0, [])


def test_robots_leave_return_and_reboot_in_the_record(monkeypatch):
    monkeypatch.setattr("lexibot.benches.listener.GONE_SECONDS", 2)
    swarm = lexibot.Swarm(
        robots=3, meanings="a,b,c", rule=MY_RULE, parameters={"step": 6000}, pace=0.05
    )
    steps = [
        ("joined", lambda: swarm.switch_off("robot-2")),
        ("left", lambda: swarm.switch_on("robot-2")),
        ("joined", lambda: swarm.switch_on("robot-2")),
        ("rebooted", lambda: signal.raise_signal(signal.SIGINT)),
    ]
    moments = []

    def on_heard(heard):
        moments.append(heard)
        if heard.events.get("robot-2") == steps[0][0]:
            steps.pop(0)[1]()

    with pytest.raises(KeyboardInterrupt), swarm:
        swarm.listen(seconds=60, log="log", on_heard=on_heard)
    record = lexibot.load("log")
    events = [c.event for c in record.changes if c.robot == "robot-2" and c.event != "changed"]
    assert events == ["joined", "left", "joined", "rebooted"]
    for heard in moments:
        assert record.at(heard.seconds).robots == heard.robots
    assert (robot_processes(), files_left()) == (0, [])


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_it_and_leaves_only_the_record(start, ending):
    swarm = start("swarm", "--robots=2", "--log=log")
    assert robot_processes() == 2
    swarm.send_signal(getattr(signal, ending))
    assert "lexibot report log" in swarm.communicate()[0]
    assert (swarm.returncode, robot_processes(), files_left()) == (0, 0, [])
    assert lexibot.load("log").ended


@pytest.mark.slow
def test_another_terminal_records_it_and_a_kill_loses_nothing(start):
    swarm = start("swarm", "--robots=4", "--meanings=12", "--feedback=pointing", "--pace=0.1")
    listener = start("listen", "--log=log")
    heard = cli.lexibot_json("listen", "--team=swarm", "--until-agreed")
    assert heard["agreed"]
    eventually(lambda: lexibot.load("log").agreed_at)
    listener.kill(), listener.wait()
    record = lexibot.load("log")
    assert (record.ended, record.at(record.seconds).lexicon) == (False, heard["lexicon"])
    assert {change.words.problem for change in record.changes} == {""}

    swarm.kill(), swarm.wait()
    eventually(lambda: not robot_processes())
    with lexibot.Swarm(robots=2) as again:
        assert again.team == "swarm"
    assert not team_path("swarm").exists()


@pytest.mark.slow
def test_they_begin_when_they_are_listened_to():
    with lexibot.Swarm(robots=2, pace=0.005) as swarm:
        time.sleep(3)  # several times what they need to settle
        assert swarm.listen(seconds=0).settled == 0
        assert swarm.listen(until_agreed=True, seconds=60).settled == 2


def test_swarms_keep_apart_and_spare_a_team_of_their_name():
    key = enlist("swarm", "udp")
    with lexibot.Swarm(robots=2) as first, lexibot.Swarm(robots=3) as second:
        assert (first.team, second.team) == ("swarm-2", "swarm-3")
        assert list(second.listen(seconds=0).robots) == second.robots
    assert json.loads(team_path("swarm").read_text()) == {"format": 1, "link": "udp", "key": key}
    assert files_left() == ["swarm.json"]


@pytest.mark.slow
@pytest.mark.parametrize("hook", ["spoke", "heard"])
def test_a_rule_that_fails_on_a_robot_stops_the_swarm(hook):
    hooks = (
        f"    def {name}(self, meaning, signal, won):\n"
        f"        self.table.put(meaning, signal, 9 // (self.meanings - {13 * (name == hook)}))\n"
        for name in ("spoke", "heard")
    )
    Path("rule.py").write_text(
        "".join(["from lexicore.player import Player\nclass Rule(Player):\n", *hooks])
    )
    done = cli.lexibot("swarm", "--rule=rule.py", "--meanings=13", "--seconds=30", status=2)
    assert "rule.py" in done.stderr.splitlines()[-1]
    assert "ZeroDivisionError" in done.stderr.splitlines()[-1]
    assert (robot_processes(), files_left()) == (0, [])


@pytest.mark.slow
def test_a_robot_of_another_game_does_not_end_a_record(room):
    room.add("ant", hostless=lexibot.Lexicon()), room.add("bee", hostless=lexibot.Lexicon())

    def on_heard(heard):
        if "cod" not in room.robots:
            room.add("cod", hostless=lexibot.Lexicon(meanings=3))
        if "cod" in heard.robots:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lexibot.listen(address=room.addresses, log="log", seconds=60, on_heard=on_heard)
    last = lexibot.load("log").at(60).robots
    assert (len(last["ant"].says), last["cod"].problem) == (4, "it plays another game, at 3x3")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"seed": 0}, "takes no seed"),
        *(({"robots": robots}, "from 2 to 100 ") for robots in (1, 101, 1001, "many")),
        ({"game": lexibot.Lexicon(robots=101)}, "from 2 to 100 "),
        ({"max_rounds": 5}, "max-rounds needs a host"),
        ({"pace": float("nan")}, "from 0 to 60"),
        ({"game": "oneway"}, "a swarm plays lexicon"),
    ],
)
def test_what_a_swarm_cannot_do_is_refused(settings, words):
    with pytest.raises(lexibot.BadInput, match=words):
        lexibot.Swarm(**settings)


def test_a_swarm_that_is_not_running_is_named_as_such():
    with pytest.raises(lexibot.BadInput, match="runs only within"):
        lexibot.Swarm().listen()
    assert "no swarm named swarm-2 is running" in cli.refusal("listen", "--team", "swarm-2")


def test_a_record_replaces_no_file():
    Path("notes").write_text("mine")
    assert "never overwritten" in cli.refusal("swarm", "--robots=2", "--log=notes")
    assert (Path("notes").read_text(), robot_processes(), files_left()) == ("mine", 0, [])


@pytest.mark.slow
def test_a_terminal_shows_each_robots_words():
    theirs = os.openpty()
    arguments = ["swarm", "--robots=3", "--meanings=[red]a,b", "--seconds=1"]
    subprocess.run([*cli.COMMAND, *arguments], stderr=theirs[1], env=os.environ | {"TERM": "xterm"})
    screen = os.read(theirs[0], 65536).decode(errors="replace")
    for end in theirs:
        os.close(end)
    assert all(words in screen for words in ("[red]a", "robot-2", "team", "understood"))
