"""One real MicroPython robot on a pty."""

import importlib
import os
import random
import select
from contextlib import closing
from pathlib import Path

import pytest
import serial

from lexibot.benches.processes import RobotProcess, write_firmware
from lexibot.boards.firmware import firmware_sources
from lexibot.links import LinkLost
from lexibot.links.connection import Connection, RobotFailed
from lexibot.links.serial import SerialLink
from lexicore.wire import messages as m
from lexicore.wire.remote import pack
from support.fixtures import spelled

pytestmark = pytest.mark.posix


@pytest.fixture
def robot(tmp_path):
    write_firmware(tmp_path / "firmware", firmware_sources())
    robot = RobotProcess(tmp_path / "firmware", Path("home"), {"name": "größe"})
    yield robot
    robot.stop()


@pytest.fixture
def port(robot):
    with os.fdopen(os.open(robot.port, os.O_RDWR | os.O_NOCTTY), "r+b", buffering=0) as port:
        yield port


def hello(robot):
    with closing(SerialLink(robot.port)) as link:
        return Connection(link, 60).hello()


def test_junk_gets_no_reply_and_does_no_harm(robot, port):
    request = spelled(pack(m.HELLO, 1, b"")).encode()
    reply = spelled(pack(m.HELLO | m.REPLY, 1, bytes([m.PROTOCOL]) + "größe".encode())).encode()
    port.write(random.Random(0).randbytes(4096) + b"AT+GMR\r\n" + request)
    received = b""
    while not received.endswith(b"}"):
        received += port.read(100)
    assert received == reply
    assert not select.select([port], [], [], 0.2)[0]


def test_after_half_a_reply_is_thrown_away_the_next_request_succeeds(robot, port):
    with closing(SerialLink(robot.port)) as link:
        link.send(pack(m.DESCRIBE, 1, b"\0\0"))
        select.select([port], [], [])
        assert port.read(9)
        assert Connection(link, 60).hello() == "größe"


def test_no_well_formed_request_stops_the_firmware(robot):
    chance = random.Random(1)
    failures = 0
    with closing(SerialLink(robot.port)) as link:
        connection = Connection(link, 60)
        for rule in (b"lexicon.exclusive", b"oneway.q", b"oneway.exclusive", b"lexicon.aco"):
            connection.ask(m.SETUP, b"\x40\x40" + rule)
            for kind in [*range(1, 64), *chance.choices(range(m.SETUP, m.GIVE_UP + 1), k=150)]:
                payload = bytes(chance.choices([0, 1, 63, 64, 128, 255], k=chance.randrange(7)))
                try:
                    connection.ask(kind, payload)
                except RobotFailed:
                    failures += 1
    assert failures > 100
    assert hello(robot) == "größe"


def test_rts_is_never_on_while_dtr_is_off(robot, monkeypatch):
    """A pty has no such lines, so this notes what pyserial would set them to."""
    lines = [{"dtr": False, "rts": False}]
    for line in ("dtr", "rts"):

        def note(port, line=line):
            lines.append(lines[-1] | {line: getattr(port, line)})

        monkeypatch.setattr(serial.Serial, f"_update_{line}_state", note)
    hello(robot)
    assert {"dtr": True, "rts": True} in lines
    assert {"dtr": False, "rts": True} not in lines
    assert lines[-1] == lines[0]


@pytest.mark.parametrize("module", ["os", "termios"])
def test_either_error_of_an_unplugged_port_means_a_lost_link(robot, monkeypatch, module):
    def fail(*arguments):
        raise importlib.import_module(module).error(5, "I/O error")

    link = SerialLink(robot.port)
    monkeypatch.setattr(serial.Serial, "in_waiting", property(fail))
    monkeypatch.setattr(serial.Serial, "out_waiting", property(fail))
    with pytest.raises(LinkLost, match="went away"):
        Connection(link, 60).hello()
    link.close()
    monkeypatch.undo()
    assert hello(robot) == "größe"  # so the handle, and its lock, are gone
