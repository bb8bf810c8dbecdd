"""ESP-NOW: ESP32s reach each other with no access point. An address is a MAC."""

import espnow
import network

from lexicore import TYPE_CHECKING, const

if TYPE_CHECKING:
    from typing import Any

_BROADCAST = b"\xff" * 6
_MAX_PEERS = const(20)
_MAX_UNSENT = const(16)  # well below the driver's queue: with that full, `send` blocks for 2 s
# The default buffer holds two packets, and a whole team answers one call. A robot is short of heap,
# and need not hear every answer.
_GATEWAY_BUFFER_BYTES = const(8192)
_ROBOT_BUFFER_BYTES = const(2048)


class Radio:
    def __init__(self, settings: "dict[str, Any]") -> None:
        station = network.WLAN(network.STA_IF)
        station.active(True)
        # An access point, joined by boot.py say, moves the channel and turns power saving on.
        station.disconnect()
        station.config(channel=settings["channel"])
        station.config(pm=station.PM_NONE)
        self.driver = espnow.ESPNow()
        gateway = settings.get("gateway")
        self.driver.config(rxbuf=_GATEWAY_BUFFER_BYTES if gateway else _ROBOT_BUFFER_BYTES)
        self.restart()

    def restart(self) -> None:
        """Start the driver afresh, with no peers, nothing to send and a new buffer."""
        self.driver.active(False)
        self.driver.active(True)
        self.peers: list[bytes] = []  # the longest unused first

    def send(self, address: bytes, packet: bytes) -> None:
        """Send a packet. The driver sends only to a few registered peers, so they take turns."""
        given, sent = self.driver.stats()[:2]
        if given - sent >= _MAX_UNSENT:
            self.restart()
        mac = address or _BROADCAST
        if mac in self.peers:
            self.peers.remove(mac)
        else:
            if len(self.peers) == _MAX_PEERS:
                self.driver.del_peer(self.peers.pop(0))
            self.driver.add_peer(mac)
        self.peers.append(mac)
        self.driver.send(mac, packet, False)  # its acknowledgement would prove nothing

    def receive(self, timeout_ms: int) -> "tuple[bytes, bytes] | None":
        try:
            mac, packet = self.driver.irecv(timeout_ms)
        except ValueError:  # "buffer error": the driver has lost its place among the packets
            self.restart()
            return None
        return (bytes(mac), bytes(packet)) if mac and packet else None
