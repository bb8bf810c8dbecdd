"""Packets on the air: frames that only the team can make, and that count once.

A station draws a new identity whenever it starts, and each packet names the identity that it is
for. So no recording outlives its receiver's reboot, and nothing is written to flash. Within one
boot, a packet must be numbered above its sender's last, and stamped with the time on its
receiver's clock; that lets a station forget a silent peer without trusting its old packets again.

The caller supplies the hash, the identity and the time. Unlike the serial path, this allocates.
"""

from struct import pack, unpack

from lexicore import TYPE_CHECKING, const

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

IDENTITY_BYTES = const(8)
EVERYONE = b""  # the address that a radio takes to mean all stations in range

# A packet's form. These numbers change if its layout does.
CALL = const(1)  # who is there?
HERE = const(2)  # the answer, holding the station's name
FRAME = const(3)
_IGNORED = (0, b"", b"")

_HEADER = "<B8s8sqii"  # form, sender, receiver, number, the sender's clock, the receiver's
_HEADER_BYTES = const(33)
_TAG_BYTES = const(8)
_NOBODY = bytes(IDENTITY_BYTES)
_LATE_SECONDS = const(5)
_EARLY_SECONDS = const(2)  # both clocks count whole seconds
_ROOM = const(64)  # peers


class _Peer:
    def __init__(self) -> None:
        self.number = 0  # of the last packet taken from it
        self.heard_at = 0
        self.ahead = 0  # its clock, less ours


class Station:
    """`now` is always the whole seconds since the station was made."""

    def __init__(
        self, key: bytes, identity: bytes, name: bytes, sha256: "Callable[[bytes], Any]"
    ) -> None:
        self.identity = identity
        self.name = name
        self.sha256 = sha256
        block = key + bytes(64 - len(key))
        self.inner_pad = bytes(byte ^ 0x36 for byte in block)
        self.outer_pad = bytes(byte ^ 0x5C for byte in block)
        self.number = 0
        self.peers: dict[bytes, _Peer] = {}
        self.identities: dict[bytes, bytes] = {}  # who was last heard at each address

    def call(self, now: int) -> bytes:
        return self.packet(CALL, _NOBODY, now, 0, b"")

    def wrap(self, address: bytes, frame: bytes, now: int) -> bytes:
        """The packet for a frame. A stranger gets a call instead: send again once it answers."""
        identity = self.identities.get(address, _NOBODY)
        if identity not in self.peers:
            return self.call(now)
        return self.packet(FRAME, identity, now, now + self.peers[identity].ahead, frame)

    def unwrap(self, address: bytes, packet: bytes, now: int) -> "tuple[int, bytes, bytes]":
        """The packet's form, or 0 to ignore it; its sender's identity; and its body.

        For a CALL the body is the packet to send back. A frame that is stale, or was meant for an
        earlier boot, counts as a CALL: its sender learns what it needs to try again.
        """
        signed = packet[:-_TAG_BYTES]
        if len(signed) < _HEADER_BYTES or not _same(self.tag(signed), packet[-_TAG_BYTES:]):
            return _IGNORED
        form, sender, receiver, number, clock, stamp = unpack(_HEADER, signed[:_HEADER_BYTES])
        if sender == self.identity or not CALL <= form <= FRAME:
            return _IGNORED
        if receiver != self.identity or not -_EARLY_SECONDS <= now - stamp <= _LATE_SECONDS:
            if form == HERE:
                return _IGNORED
            return CALL, sender, self.packet(HERE, sender, now, clock, self.name)
        peer = self.peers.get(sender) or self.meet(sender, now)
        if number <= peer.number:
            return _IGNORED
        peer.number, peer.heard_at, peer.ahead = number, now, clock - now
        self.identities[address] = sender
        return form, sender, signed[_HEADER_BYTES:]

    def meet(self, identity: bytes, now: int) -> _Peer:
        """Make room by forgetting those whose every packet is stale by now."""
        if len(self.peers) >= _ROOM:
            quiet = now - _LATE_SECONDS - _EARLY_SECONDS
            self.peers = {who: peer for who, peer in self.peers.items() if peer.heard_at >= quiet}
            self.identities = {at: who for at, who in self.identities.items() if who in self.peers}
        peer = self.peers[identity] = _Peer()
        return peer

    def packet(self, form: int, receiver: bytes, now: int, stamp: int, body: bytes) -> bytes:
        self.number += 1
        signed = pack(_HEADER, form, self.identity, receiver, self.number, now, stamp) + body
        return signed + self.tag(signed)

    def tag(self, signed: bytes) -> bytes:
        """HMAC-SHA256, shortened. MicroPython has the hash, but no `hmac`."""
        inner = self.sha256(self.inner_pad + signed).digest()
        tag: bytes = self.sha256(self.outer_pad + inner).digest()[:_TAG_BYTES]
        return tag


def _same(ours: bytes, theirs: bytes) -> bool:
    """Takes as long wherever they differ."""
    difference = 0
    for i in range(_TAG_BYTES):
        difference |= ours[i] ^ theirs[i]
    return difference == 0
