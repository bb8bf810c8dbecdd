"""A radio for a Pico, which has none: a second hostless robot on the same board hears it.

This is a boot.py, for a driver that imports `Radio` from `__main__`. After a few acts the partner
saves its tables and goes. The heap that the firmware holds is then written down, and a pin rises.
"""

import gc
import json
import time

from machine import Pin

ACTS = 3
DONE_PIN = 2
SAVE = 21
FRAME, CHECK, KIND = 3, 20, 33  # the packet that ends an act, and where it holds its request


class End:
    """One end of the air."""

    def __init__(self, other: "End") -> None:
        self.inbox: list[tuple[bytes, bytes]] = []
        self.other = other

    def send(self, address: bytes, packet: bytes) -> None:
        self.other.inbox.append((b"1", packet))

    def receive(self, timeout_ms: int) -> "tuple[bytes, bytes] | None":
        return self.inbox.pop(0) if self.inbox else None


class Radio(End):
    def __init__(self, settings: "dict[str, str]") -> None:
        super().__init__(End(self))
        self.buffer = bytearray(2048)  # as ESP-NOW's
        self.acts = 0
        self.meet()

    def meet(self) -> None:
        # By now `flash` has joined the firmware into this module.
        firmware = __import__("lexiboard.serve").serve
        with open("lexibot.json") as file:  # noqa: PTH123
            settings = json.load(file)["radio"]
        # The emulator's os.urandom always gives the same bytes, and the two must differ.
        firmware.urandom = lambda size: b"\2" * size
        air = firmware.Air(self.other, settings["key"], b"")
        game = dict(settings["hostless"], waits=True)
        self.board = firmware.BoardRobot()
        self.partner = firmware.Hostless(self.board, air, game)
        self.board.agent.after_listening = lambda *_: None  # the stack has no room to learn in
        firmware.urandom = lambda size: b"\1" * size

    def send(self, address: bytes, packet: bytes) -> None:
        if self.acts < ACTS:
            super().send(address, packet)
            self.partner.step(0)
            self.acts += packet[0] == FRAME and packet[KIND] == CHECK

    def receive(self, timeout_ms: int) -> "tuple[bytes, bytes] | None":
        if self.inbox:
            return super().receive(timeout_ms)
        if self.acts == ACTS and self.partner:
            self.board.serve(bytearray((SAVE, 0)), 2, bytearray(32))
            self.partner = self.board = None
        elif self.acts == ACTS:
            self.acts += 1
            gc.collect()
            held = gc.mem_alloc() - BEFORE
            with open("heap", "w") as file:  # noqa: PTH123
                file.write(str(held))
            Pin(DONE_PIN, Pin.OUT).on()
        time.sleep_ms(timeout_ms)
        return None


gc.collect()
BEFORE = gc.mem_alloc()
