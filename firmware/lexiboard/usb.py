"""The serial link: the board's own USB port, or a desktop process's stdin and stdout."""

import sys

from lexicore import TYPE_CHECKING
from lexicore.wire.line import Decoder, Encoder
from lexicore.wire.responder import Responder

if TYPE_CHECKING:
    from typing import Any

    from lexicore.wire.robot import Robot


class UsbLink:
    """Answers frames. It sends nothing else: a board stalls when nobody reads what it prints."""

    def __init__(self, robot: "Robot") -> None:
        # The binary streams translate no line ends.
        self.input: Any = sys.stdin.buffer
        self.output: Any = sys.stdout.buffer
        self.byte = bytearray(1)
        self.decoder = Decoder()
        self.encoder = Encoder()
        self.responder = Responder(robot)

    def serve(self) -> None:
        """Answer frames until the port closes."""
        read, feed, byte = self.input.readinto, self.decoder.feed, self.byte
        try:
            while read(byte):
                if size := feed(byte[0]):
                    self.answer(size)
        except OSError:
            pass

    def answer(self, size: int) -> None:
        size = self.responder.answer(self.decoder.frame, size)
        if size:
            # Passing the length spares the slice, which would allocate.
            self.output.write(self.encoder.text, self.encoder.encode(self.responder.reply, size))
