"""`--on radio` with a stand-in `network` module, calling ports on loopback."""

import os
import random
import socket
from contextlib import closing
from pathlib import Path

import pytest

import lexibot
from lexibot.benches.loopback import LOOPBACK
from lexibot.benches.processes import RobotProcess
from lexibot.links.connection import Connection
from lexibot.links.serial import SerialLink
from lexibot.radio.keys import load_team
from lexicore.radio import messages as r
from support.cli import lexibot as command
from support.cli import lexibot_json
from support.radio import PASSWORD, TappedRadio, eventually, faults, kind_of, played, virtual

PAIR = ["ant", "bee"]  # robots that are asked for by name are found without waiting for others


def on_air(room, **more):
    return {"on": "radio", "address": room.addresses, **more}


def tapped(room):
    radio = TappedRadio(room.ports)
    return radio, closing(lexibot.RadioBench(lexibot.Where(robot=PAIR), radio))


def over_cable(robot):
    return closing(SerialLink(robot.port))


@pytest.mark.slow
def test_two_teams_share_a_room_and_no_secret_is_written_down(room):
    for name in ("ant", "bee", "cod"):
        room.add(name)
    for name in ("ant", "bee"):
        room.add(name, home=f"red-{name}", team="red")

    class Neighbours(lexibot.Watcher):
        def round_ended(self, played):
            if played.round == 0:
                addresses = [f"--address={address}" for address in room.addresses]
                self.done = command("run", "lexicon", "--on=radio", "--team=red", *addresses)

    neighbours = Neighbours()
    run = lexibot.run("lexicon", watcher=neighbours, **on_air(room))
    (other,) = (log for log in Path("runs").glob("*.sqlite") if log != run.log)
    assert lexibot.resume(other).digest == virtual(robots=2)[0]
    assert played(run) == virtual(robots=3)

    written = b"".join(path.read_bytes() for path in Path("runs").iterdir())
    written += (neighbours.done.stdout + neighbours.done.stderr).encode()
    keys = [load_team(team).key for team in ("default", "red")]
    assert keys[0] != keys[1]
    for secret in (PASSWORD.encode(), *map(str.encode, keys), *map(bytes.fromhex, keys)):
        assert secret not in written


def test_a_recording_changes_nothing_even_after_a_reboot(room):
    room.add("ant"), room.add("bee")
    radio, opened = tapped(room)
    with opened as bench:
        lexibot.run("lexicon", bench=bench, meanings=3)
    lexibot.run("lexicon", meanings=5, **on_air(room, robot=PAIR))
    before = lexibot.listen(address=room.addresses, robot=PAIR)
    assert len(before.lexicon) == 5

    for reboot in (False, True):
        for name in ("ant", "bee") if reboot else ():
            room.switch_on(name)
        assert lexibot.listen(address=room.addresses, robot=PAIR) == before
        with socket.socket(type=socket.SOCK_DGRAM) as replayer:
            replayer.bind((LOOPBACK, 0))
            for address, packet in radio.sent:
                for port in [int.from_bytes(address[4:])] if address else room.ports:
                    replayer.sendto(packet, (LOOPBACK, port))
        assert lexibot.listen(address=room.addresses, robot=PAIR) == before


@pytest.mark.parametrize("kind", [r.ACT, r.REPORT], ids=["before", "during"])
def test_robots_that_reboot_around_an_act_play_on(room, kind):
    room.add("ant"), room.add("bee")
    radio, opened = tapped(room)
    victims = ["ant", None, None, "bee", None, "ant", None]
    radio.before_sending = lambda _, packet: (
        kind_of(packet) == kind and victims and (name := victims.pop()) and room.switch_on(name)
    )
    with opened as bench:
        run = lexibot.run("lexicon", bench=bench, meanings=12)
    assert not victims
    assert played(run) == virtual(robots=2, meanings=12)
    assert faults(run)["replay"] + faults(run)["reboot"] >= 2


@pytest.mark.usefixtures("impatient")
def test_a_robot_that_stays_away_is_named_and_the_run_resumes_at_its_new_address(room):
    room.add("ant"), room.add("bee"), room.add("spare")
    lexibot.listen(address=room.addresses, robot=PAIR)  # waits for them to start

    class Unplug(lexibot.Watcher):
        def round_ended(self, played):
            room.switch_off("ant")

    with pytest.raises(lexibot.LexibotError, match="the robot ant stayed away"):
        lexibot.run(
            "lexicon", log="run.db", watcher=Unplug(), **on_air(room, robot=["bee", "ant"], wait=0)
        )
    room.add("ant")
    assert lexibot_json("resume", "run.db", "--wait=30")["digest"] == virtual(robots=2)[0]


@pytest.mark.usefixtures("impatient")
def test_namesakes_absentees_and_robots_in_use_are_reported(room):
    room.add("ant"), room.add("bee")
    with tapped(room)[1], pytest.raises(lexibot.LexibotError, match="another run is using"):
        lexibot.run("lexicon", **on_air(room, robot=PAIR))
    with pytest.raises(lexibot.LexibotError, match="the robot cod does not answer"):
        lexibot.run("lexicon", **on_air(room, robot=["ant", "cod"], wait=0))
    room.add("ant", home="copy")
    with pytest.raises(lexibot.LexibotError, match=r":\d+ and .*:\d+ are both named ant"):
        lexibot.run("lexicon", **on_air(room))


def test_junk_on_the_cable_and_in_the_air_stops_nothing(room):
    robots = [room.add("ant"), room.add("bee")]
    chance = random.Random(1)
    with socket.socket(type=socket.SOCK_DGRAM) as stranger:

        class Junk(lexibot.Watcher):
            def round_ended(self, played):
                for robot, port in zip(robots, room.ports, strict=False):
                    cable = os.open(robot.port, os.O_WRONLY | os.O_NOCTTY)
                    os.write(cable, chance.randbytes(4096))
                    os.close(cable)
                    for size in (0, 1, 41, 73, 1400):
                        stranger.sendto(chance.randbytes(size), (LOOPBACK, port))

        run = lexibot.run("lexicon", watcher=Junk(), **on_air(room, robot=PAIR))
    assert played(run) == virtual(robots=2)
    assert set(faults(run)) <= {"retry"}
    with over_cable(robots[0]) as link:
        assert Connection(link, 30).hello() == "ant"


@pytest.mark.parametrize(("password", "joins"), [(PASSWORD, True), ("wrong password", False)])
def test_the_cable_tells_whether_the_network_was_joined(room, password, joins):
    with over_cable(room.add("ant", password=password)) as link:
        connection = Connection(link, 30)
        assert "not joined" in connection.describe()["radio"]["problem"] or joins
        eventually(lambda: bool(connection.describe()["radio"]["problem"]) != joins)
        assert password not in str(connection.describe())


def test_a_wired_board_imports_no_radio_code(room):
    firmware = room.folder / "firmware"
    for path in (*firmware.glob("lexiboard/radio/*"), *firmware.glob("lexicore/radio/*")):
        path.write_text("raise SystemExit")
    room.robots["wired"] = RobotProcess(firmware, room.folder / "wired", {"name": "wired"})
    with over_cable(room.robots["wired"]) as link:
        assert Connection(link, 30).hello() == "wired"
