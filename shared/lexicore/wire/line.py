"""Frames on a serial line: "{", six bits a character from "0" to "o", then "}".

No character is one that MicroPython's REPL acts on, and the longest frame fits a 63-byte buffer.
"""

from lexicore import const
from lexicore.kernels import armour, unarmour
from lexicore.wire.frames import MAX_FRAME

_OPEN = const(123)
_CLOSE = const(125)
_MAX_DIGITS = const(43)


class Encoder:
    def __init__(self) -> None:
        self.text = bytearray(_MAX_DIGITS + 2)
        self.text[0] = _OPEN

    def encode(self, frame: bytearray, size: int) -> int:
        """Spell the frame into `text`; return its length."""
        if size > MAX_FRAME:
            raise ValueError("frame too long")
        end = armour(frame, size, self.text)
        self.text[end] = _CLOSE
        return end + 1


class Decoder:
    """Picks frames out of a stream that may also hold junk, boot text and cut-off frames."""

    def __init__(self) -> None:
        self.frame = bytearray(MAX_FRAME)
        self.digits = bytearray(_MAX_DIGITS)
        self.count = -1  # outside a frame

    def feed(self, byte: int) -> int:
        """Take one byte. If it completes a frame, now in `frame`, return its size; else 0."""
        count = self.count
        if 48 <= byte < 112 and 0 <= count < _MAX_DIGITS:
            self.digits[count] = byte
            self.count = count + 1
            return 0
        self.count = 0 if byte == _OPEN else -1
        if byte == _CLOSE and count > 0:
            return unarmour(self.digits, count, self.frame)
        return 0
