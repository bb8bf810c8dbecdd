"""The radio's code on a board's own MicroPython. The emulated Pico has no radio, so two robots
share it, and pass their packets in memory.
"""

import json
from pathlib import Path

import pytest

import lexibot

pytestmark = pytest.mark.pico

SILENT_RADIO = """
import time
class Radio:
    def __init__(self, settings): pass
    def send(self, address, packet): pass
    def receive(self, timeout_ms): time.sleep_ms(timeout_ms)
"""
TWO_ROBOTS = """
import json, time
from lexiboard.board import BoardRobot
from lexiboard.radio import air, hostless
from lexiboard.radio.air import Air
from lexiboard.radio.hostless import Hostless

draws = iter(range(1, 9))  # the emulator's os.urandom always gives the same bytes
air.urandom = hostless.urandom = lambda size: bytes([next(draws)] * size)

class Radio:
    def __init__(self, place):
        self.place, self.inbox = place, []
    def send(self, address, packet):
        robots[1 - self.place].air.radio.inbox.append((bytes([self.place]), packet))
    def receive(self, timeout_ms):
        other = robots[1 - self.place]
        if not self.inbox and other.air.radio.inbox:
            other.node.attend(0)
        return self.inbox.pop(0) if self.inbox else None

game = {"rule": "lexicon.exclusive", "meanings": 4, "signals": 4, "names": [],
        "integers": {"pointing": 0}}
robots = [Hostless(BoardRobot(), Air(Radio(place), "ab" * 32, b""), game) for place in (0, 1)]
for robot in robots:
    robot.step(0)
for _ in range(60):
    for robot in robots:
        while robot.air.radio.inbox:
            robot.node.attend(0)
        if robot.node.neighbours and not all(other.saved for other in robots):
            robot.speak()

sender, receiver = (robot.air for robot in robots)
receiver.radio.inbox.clear()
began = time.ticks_us()
for _ in range(20):
    sender.send(b"\\1", bytes(6))
    assert receiver.receive(0)[3] == bytes(6)
print("microseconds to send and take a packet:", time.ticks_diff(time.ticks_us(), began) // 20)
print(json.dumps([robot.node.vocabulary() for robot in robots]))
"""


def test_two_robots_agree_with_a_boards_modules_and_integers(flashed_pico):
    Path("two.py").write_text(TWO_ROBOTS)
    Path("silent.py").write_text(SILENT_RADIO)
    pico = flashed_pico()
    lexibot.flash(pico.port, radio=lexibot.RadioSetup(driver="silent.py"))
    output = pico.mpremote("run", "two.py")
    print(output)
    first, second = json.loads(output.splitlines()[-1])
    assert first["says"] == second["says"]
    assert sorted(first["says"]) == [0, 1, 2, 3]
    assert first["settled"] == second["settled"] is True
    assert first["problem"] == second["problem"] == ""
