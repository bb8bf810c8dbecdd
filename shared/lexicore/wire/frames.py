"""Reads and writes a frame in place: kind, sequence number, up to 28 bytes of payload, CRC."""

from lexicore.kernels import crc
from lexicore.wire import fields as at
from lexicore.wire import messages as m


def seal(frame: bytearray, end: int) -> int:
    """Put the CRC after the payload; return the frame's size."""
    check = crc(frame, end)
    frame[end] = check & 255
    frame[end + 1] = check >> 8
    return end + 2


def check_value(frame: bytearray, size: int) -> int:
    """The frame's CRC, or -1 if the frame is damaged."""
    if not at.PAYLOAD + 2 <= size <= len(frame):
        return -1
    check = frame[size - 2] | (frame[size - 1] << 8)
    return check if check == crc(frame, size - 2) else -1


def word_at(frame: "bytes | bytearray", start: int) -> int:
    return ((frame[start] | (frame[start + 1] << 8)) ^ 0x8000) - 0x8000


def put_word(frame: bytearray, start: int, word: int) -> int:
    """Write a word; return where it ends."""
    frame[start] = word & 255
    frame[start + 1] = (word >> 8) & 255
    return start + 2


def put_bytes(frame: bytearray, start: int, data: "bytes | bytearray", offset: int = 0) -> int:
    """Write as much of data[offset:] as fits; return where it ends."""
    for i in range(offset, min(len(data), offset + at.PAYLOAD + m.MAX_PAYLOAD - start)):
        frame[start] = data[i]
        start += 1
    return start


def offset_in(request: bytearray) -> int:
    return word_at(request, at.OFFSET) & 0xFFFF
