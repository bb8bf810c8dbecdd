"""Packets on a gateway's serial line: spelled as `line` spells frames, but between "(" and ")".

The bytes are the address's length, the address, the packet and a CRC.
"""

from lexicore import const
from lexicore.kernels import armour, crc, unarmour
from lexicore.wire.frames import seal

RECEIPT = b"!"  # the gateway has taken a line, so its small buffer has room for the next

_OPEN = const(40)
_CLOSE = const(41)
_MAX_DIGITS = const(128)


def wrap(address: bytes, packet: bytes) -> bytes:
    data = bytearray(bytes((len(address),)) + address + packet + b"\0\0")
    size = seal(data, len(data) - 2)
    text = bytearray(2 * size)
    return b"(" + bytes(text[1 : armour(data, size, text)]) + b")"


class Unwrapper:
    """Picks packets out of a stream that may also hold frames, junk and cut-off lines."""

    def __init__(self) -> None:
        self.digits = bytearray(_MAX_DIGITS)
        self.count = -1  # outside a line

    def feed(self, byte: int) -> "tuple[bytes, bytes] | None":
        """Take one byte. If it completes a line, return the address and the packet."""
        count = self.count
        if 48 <= byte < 112 and 0 <= count < _MAX_DIGITS:
            self.digits[count] = byte
            self.count = count + 1
            return None
        self.count = 0 if byte == _OPEN else -1
        if byte != _CLOSE or count < 6:
            return None
        data = bytearray(count)
        end = unarmour(self.digits, count, data) - 2
        if end < 2 or crc(data, end) != data[end] | (data[end + 1] << 8):
            return None
        return bytes(data[1 : 1 + data[0]]), bytes(data[1 + data[0] : end])
