"""Robots on the host's network. An address is four bytes of IP and two of port."""

import errno
import select
import socket
import sys
from collections.abc import Iterable
from ipaddress import IPv4Address

from lexibot.errors import BadInput
from lexibot.links import LinkLost

PORT = 47_474
BROADCAST = "255.255.255.255"
LONGEST_PACKET = 128

Endpoint = tuple[str, int]


def endpoint(text: str) -> Endpoint:
    """Read HOST or HOST:PORT."""
    host, colon, port = text.strip().partition(":")
    if not host or (colon and not (port.isdecimal() and 0 < int(port) < 65_536)):
        raise BadInput(f"an address must be HOST or HOST:PORT, such as 192.168.1.255, not {text!r}")
    try:
        return socket.gethostbyname(host), int(port or PORT)
    except (OSError, UnicodeError):
        raise BadInput(f"cannot find the address of {host!r}; give it in numbers") from None


def packed(ip: str, port: int) -> bytes:
    return socket.inet_aton(ip) + port.to_bytes(2)


def _unpacked(address: bytes) -> Endpoint:
    return socket.inet_ntoa(address[:4]), int.from_bytes(address[4:])


def _advice(error: OSError) -> str:
    if sys.platform == "darwin" and error.errno == errno.EHOSTUNREACH:
        return (
            "allow your terminal in System Settings, Privacy & Security, Local Network,"
            " and join the robots' network"
        )
    return "join the robots' network"


class UdpRadio:
    def __init__(self, everyone: Iterable[Endpoint] = ()) -> None:
        """Open a socket. If all that it calls are on this machine, nothing else can reach it."""
        self._everyone = list(everyone)
        local = all(IPv4Address(ip).is_loopback for ip, _ in self._everyone)
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, not local)
        self._socket.bind(("127.0.0.1" if local else "", 0))
        self._socket.setblocking(False)

    def send(self, address: bytes, packet: bytes) -> None:
        targets = [_unpacked(address)] if address else self._everyone
        refusals = []
        for ip, port in targets:
            try:
                self._socket.sendto(packet, (ip, port))
            except BlockingIOError:  # a full queue loses the packet, as the air might
                continue
            except OSError as error:
                refusals.append(f"cannot send to {ip} ({error.strerror}); {_advice(error)}")
        if refusals and len(refusals) == len(targets):
            raise LinkLost(refusals[0])

    def receive(self, timeout: float) -> tuple[bytes, bytes] | None:
        if not select.select([self._socket], [], [], timeout)[0]:
            return None
        try:
            packet, source = self._socket.recvfrom(LONGEST_PACKET)
        except OSError:  # Windows reports here that an earlier packet found no robot
            return None
        return packed(*source), packet

    def spell(self, address: bytes) -> str:
        return "{}:{}".format(*_unpacked(address))

    def close(self) -> None:
        self._socket.close()
