"""Frames on a serial line: "{", six bits a character from "0" to "o", then "}".

No character is one that MicroPython's REPL acts on, and the longest frame fits a 63-byte buffer.
"""

from lexicore.kernels import armour, unarmour
from lexicore.wire import messages as m


class Encoder:
    """Spells frames of up to `room` bytes."""

    def __init__(self, brackets: bytes = b"{}", room: int = m.MAX_FRAME) -> None:
        self.room = room
        self.text = bytearray((4 * room + 2) // 3 + 2)
        self.text[0], self.closing = brackets

    def encode(self, frame: bytearray, size: int) -> int:
        """Spell the frame into `text`; return its length."""
        if size > self.room:
            raise ValueError("frame too long")
        end = armour(frame, size, self.text)
        self.text[end] = self.closing
        return end + 1


class Decoder:
    """Picks frames out of a stream that may also hold junk, boot text and cut-off frames."""

    def __init__(self, brackets: bytes = b"{}", room: int = m.MAX_FRAME) -> None:
        self.opening, self.closing = brackets
        self.frame = bytearray(room)
        self.most_digits = (4 * room + 2) // 3
        self.digits = bytearray(self.most_digits)
        self.count = -1  # outside a frame

    def feed(self, byte: int) -> int:
        """Take one byte. If it completes a frame, now in `frame`, return its size; else 0."""
        count = self.count
        if 48 <= byte < 112 and 0 <= count < self.most_digits:
            self.digits[count] = byte
            self.count = count + 1
            return 0
        return self.delimit(byte)

    def delimit(self, byte: int) -> int:
        """Take a byte that is no digit. Unlike `feed`, this stays bytecode, which is smaller."""
        count = self.count
        self.count = 0 if byte == self.opening else -1
        if byte == self.closing and count > 0:
            return unarmour(self.digits, count, self.frame)
        return 0
