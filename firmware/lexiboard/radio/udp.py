"""UDP over Wi-Fi, or on a desktop's own network. An address is four bytes of IP and two of port."""

import select
import socket
from struct import pack, unpack
from time import ticks_diff, ticks_ms

from lexicore import TYPE_CHECKING, const

if TYPE_CHECKING:
    from typing import Any

_LONGEST_PACKET = const(128)
_CHECK_MS = const(1000)
_REJOIN_MS = const(20_000)


class Radio:
    def __init__(self, settings: "dict[str, Any]") -> None:
        self.problem = ""
        self.wifi = _Wifi(settings["wifi"], settings["password"]) if "wifi" in settings else None
        self.everyone = [_resolve(host, port) for host, port in settings["everyone"]]
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        if self.wifi and hasattr(socket, "SO_BROADCAST"):
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        self.socket.bind(_resolve(*settings["bind"]))
        self.socket.setblocking(False)
        self.poller = select.poll()
        self.poller.register(self.socket, select.POLLIN)

    def send(self, address: bytes, packet: bytes) -> None:
        targets = self.everyone
        if address:
            fields = unpack(">4BH", address)
            targets = [_resolve(".".join(str(part) for part in fields[:4]), fields[4])]
        for target in targets:
            self.socket.sendto(packet, target)

    def receive(self, timeout_ms: int) -> "tuple[bytes, bytes] | None":
        if self.wifi:
            self.problem = self.wifi.keep_joined()
        if not self.poller.poll(timeout_ms):
            return None
        source: Any
        packet, source = self.socket.recvfrom(_LONGEST_PACKET)
        if isinstance(source, tuple):
            return bytes(int(part) for part in source[0].split(".")) + pack(">H", source[1]), packet
        return bytes(source[4:8] + source[2:4]), packet  # a desktop gives the C struct


class _Wifi:
    """Keeps the board on its network. It never waits, so the cable answers meanwhile."""

    def __init__(self, name: str, password: str) -> None:
        import network

        self.name = name
        self.password = password
        self.station = network.WLAN(network.STA_IF)
        self.station.active(True)
        if hasattr(self.station, "PM_NONE"):  # a dozing radio misses packets
            self.station.config(pm=self.station.PM_NONE)
        self.checked_at = ticks_ms()
        self.join()

    def join(self) -> None:
        self.tried_at = ticks_ms()
        self.joined = False
        self.station.disconnect()
        self.station.connect(self.name, self.password)

    def keep_joined(self) -> str:
        """Join again if it is time to; return what is wrong, if anything."""
        now = ticks_ms()
        if ticks_diff(now, self.checked_at) >= _CHECK_MS:
            self.checked_at = now
            self.joined = self.station.isconnected()
            if self.joined:
                self.tried_at = now
            elif ticks_diff(now, self.tried_at) >= _REJOIN_MS:
                self.join()
        return "" if self.joined else "it has not joined its Wi-Fi network"


def _resolve(host: str, port: int) -> "Any":
    """The socket address. No socket type is given: a Pico W's lwIP takes only a stream's."""
    return socket.getaddrinfo(host, port, socket.AF_INET)[0][-1]
