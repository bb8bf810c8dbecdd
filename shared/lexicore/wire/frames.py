"""Frames: kind, sequence number, up to 28 bytes of payload, CRC."""

from lexicore import const
from lexicore.kernels import crc

HEADER = const(2)
MAX_PAYLOAD = const(28)
MAX_FRAME = const(32)


def seal(frame: bytearray, end: int) -> int:
    """Put the CRC after the payload; return the frame's size."""
    check = crc(frame, end)
    frame[end] = check & 255
    frame[end + 1] = check >> 8
    return end + 2


def check_value(frame: bytearray, size: int) -> int:
    """The frame's CRC, or -1 if the frame is damaged."""
    if not HEADER + 2 <= size <= min(MAX_FRAME, len(frame)):
        return -1
    check = frame[size - 2] | (frame[size - 1] << 8)
    return check if check == crc(frame, size - 2) else -1


def word_at(frame: "bytes | bytearray", at: int) -> int:
    return ((frame[at] | (frame[at + 1] << 8)) ^ 0x8000) - 0x8000


def put_word(frame: bytearray, at: int, word: int) -> int:
    """Return where the word ends."""
    frame[at] = word & 255
    frame[at + 1] = (word >> 8) & 255
    return at + 2


def pack(kind: int, sequence: int, payload: bytes) -> bytes:
    frame = bytearray(bytes((kind, sequence)) + payload + b"\0\0")
    seal(frame, len(frame) - 2)
    return bytes(frame)


def unpack(frame: bytes) -> "tuple[int, int, bytes] | None":
    """Kind, sequence number and payload; None if the frame is damaged."""
    if check_value(bytearray(frame), len(frame)) < 0:
        return None
    return frame[0], frame[1], frame[HEADER:-2]
