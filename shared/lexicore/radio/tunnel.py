"""Packets on a gateway's serial line: spelled as `line` spells frames, but between "(" and ")".

The bytes are the address's length, the address, the packet and a CRC.
"""

from lexicore import const
from lexicore.wire.frames import check_value, seal
from lexicore.wire.line import Decoder, Encoder

RECEIPT = b"!"  # the gateway has taken a line, so its small buffer has room for the next

_BRACKETS = b"()"
_ROOM = const(96)


def wrap(address: bytes, packet: bytes) -> bytes:
    data = bytearray(bytes((len(address),)) + address + packet + b"\0\0")
    encoder = Encoder(_BRACKETS, seal(data, len(data) - 2))
    length = encoder.encode(data, len(data))
    return bytes(encoder.text[:length])


class Unwrapper:
    """Picks packets out of a stream that may also hold frames, junk and cut-off lines."""

    def __init__(self) -> None:
        self.decoder = Decoder(_BRACKETS, _ROOM)

    def feed(self, byte: int) -> "tuple[bytes, bytes] | None":
        """Take one byte. If it completes a line, return the address and the packet."""
        size, data = self.decoder.feed(byte), self.decoder.frame
        if not size or check_value(data, size) < 0:
            return None
        return bytes(data[1 : 1 + data[0]]), bytes(data[1 + data[0] : size - 2])
