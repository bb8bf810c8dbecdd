"""What a packet costs a board, by the clock of the emulated Pico, which has no radio."""

from pathlib import Path

import pytest

import lexibot

pytestmark = pytest.mark.pico

ECHO = """
class Radio:
    heard = None
    def __init__(self, settings): pass
    def send(self, address, packet): self.heard = b"1", packet
    def receive(self, timeout_ms):
        heard, self.heard = self.heard, None
        return heard
"""
PACKETS = """
import time
from lexiboard.radio import air, hostless
from user_radio import Radio

draws = iter((1, 2))  # the emulator's os.urandom always gives the same bytes
air.urandom = lambda size: bytes([next(draws)] * size)
radio = Radio({})
sender, receiver = (air.Air(radio, "ab" * 32, b"") for _ in range(2))
sender.call()
receiver.receive(0)
sender.receive(0)
began = time.ticks_us()
for _ in range(20):
    sender.send(b"1", bytes(6))
    assert receiver.receive(0)[3] == bytes(6)
print(time.ticks_diff(time.ticks_us(), began) // 20)
"""


def test_a_packet_is_made_and_checked_with_a_boards_modules(flashed_pico):
    Path("echo.py").write_text(ECHO)
    pico = flashed_pico()
    lexibot.flash(pico.port, radio=lexibot.RadioSetup(driver="echo.py"))
    microseconds = int(pico.mpremote("exec", PACKETS))
    print("microseconds:", microseconds)
    assert microseconds < 2500  # the emulator counts cycles, so this repeats
