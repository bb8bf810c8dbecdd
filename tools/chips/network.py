"""A network of emulated boards that run lwIP. No packet leaves this computer."""

import random
import select
import socket
import struct
import threading
from contextlib import suppress
from pathlib import Path

from lexibot.radio.udp import BROADCAST, PORT
from tools.chips import Chip

HOST = "127.0.0.1"
IP_HEADER = struct.Struct(">BxH4xBBH4s4s")  # version, length, lifetime, protocol, checksum, ends
UDP_HEADER = struct.Struct(">4H")  # the two ports, length, checksum
IPV4 = 0x45
LIFETIME = 64
LONGEST_PACKET = 1600


class Network:
    """Packets between boards, broadcasts too, pass in memory.

    The host reaches each board at its `ip`, an address on loopback.
    """

    def __init__(self, image: Path, count: int) -> None:
        subnet = "127.{}.{}".format(*random.SystemRandom().sample(range(1, 255), 2))
        self.chips = [Chip(image, ip=f"{subnet}.{2 + place}") for place in range(count)]
        self._sockets = {chip: socket.socket(type=socket.SOCK_DGRAM) for chip in self.chips}
        for chip, outside in self._sockets.items():
            outside.bind((chip.ip, PORT))
        self._open = True
        self._thread = threading.Thread(target=self._carry, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._open = False
        self._thread.join()
        for chip, outside in self._sockets.items():
            chip.close()
            outside.close()

    def _carry(self) -> None:
        ends = [*self._sockets.values(), *(chip.wire for chip in self.chips)]
        while self._open:
            ready = select.select(ends, [], [], 0.05)[0]
            for chip, outside in self._sockets.items():
                if outside in ready:
                    data, source = outside.recvfrom(LONGEST_PACKET)
                    _deliver(chip, _packet(source, chip.ip, data))
                if chip.wire in ready:
                    self._route(chip, chip.wire.recv(LONGEST_PACKET))

    def _route(self, sender: Chip, packet: bytes) -> None:
        version, _, _, protocol, _, _, address = IP_HEADER.unpack_from(packet)
        if (version, protocol) != (IPV4, socket.IPPROTO_UDP):
            return
        target = socket.inet_ntoa(address)
        for chip in self.chips:
            if chip is not sender and target in (chip.ip, BROADCAST):
                _deliver(chip, packet)
        if target == HOST:
            port = UDP_HEADER.unpack_from(packet, IP_HEADER.size)[1]
            self._sockets[sender].sendto(packet[IP_HEADER.size + UDP_HEADER.size :], (HOST, port))


def _deliver(chip: Chip, packet: bytes) -> None:
    with suppress(BlockingIOError):  # a board that is not listening loses it
        chip.wire.send(packet)


def _packet(source: tuple[str, int], target: str, data: bytes) -> bytes:
    datagram = UDP_HEADER.pack(source[1], PORT, UDP_HEADER.size + len(data), 0) + data
    fields = IPV4, IP_HEADER.size + len(datagram), LIFETIME, socket.IPPROTO_UDP
    ends = socket.inet_aton(source[0]), socket.inet_aton(target)
    total = sum(struct.unpack(">10H", IP_HEADER.pack(*fields, 0, *ends))) % 0xFFFF
    return IP_HEADER.pack(*fields, 0xFFFF - total, *ends) + datagram
