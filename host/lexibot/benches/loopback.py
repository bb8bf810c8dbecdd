"""Desktop MicroPython processes that talk UDP on this machine, as robots do on Wi-Fi."""

import secrets
import socket
from typing import Any

from lexibot.benches.processes import ProcessBench
from lexibot.errors import LexibotError
from lexibot.links import Link
from lexibot.radio import Radio, udp
from lexibot.radio.hub import Hub
from lexibot.settings.where import Where

LOOPBACK = "127.0.0.1"
START_SECONDS = 10.0


def free_port(taken: set[int]) -> int:
    """A free UDP port, which is added to `taken`. MicroPython cannot say which it was given."""
    while True:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind((LOOPBACK, 0))
            port: int = probe.getsockname()[1]
        if port not in taken:
            taken.add(port)
            return port


class LoopbackBench(ProcessBench):
    """Processes on a radio, with a key that lasts only as long as the bench."""

    def __init__(self, where: Where, radio: Radio | None = None) -> None:
        super().__init__(where.program)
        self.wait = where.wait
        self._key = secrets.token_bytes(32)
        self._hub = Hub(radio or udp.UdpRadio(), self._key)
        self._ports: dict[str, int] = {}

    def configure(self, name: str) -> dict[str, Any]:
        self._ports[name] = free_port(set(self._ports.values()))
        radio = {
            "module": "lexiboard.radio.udp",
            "key": self._key.hex(),
            "bind": (LOOPBACK, self._ports[name]),
            "everyone": (),
        }
        return {**super().configure(name), "radio": radio}

    def reach(self, name: str) -> Link:
        for _ in range(3):  # another program may have taken its port first
            if self._hub.roll_call(START_SECONDS, [name], self.address_of(name)):
                return self._hub.link(self.address_of(name))
            self.start(name)
        raise LexibotError("MicroPython does not answer over UDP here; try without --link udp")

    def address_of(self, name: str) -> bytes:
        return udp.packed(LOOPBACK, self._ports[name])

    def close(self) -> None:
        super().close()
        self._hub.close()
