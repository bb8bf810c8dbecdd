"""The core's robot, with a micro:bit's display, speaker, files and serial line."""

import gc

from microbit import display, uart
from music import pitch

from lexiboard.microbit import slots
from lexicore import const
from lexicore.wire import fields as at
from lexicore.wire import messages as m
from lexicore.wire.frames import offset_in, put_bytes
from lexicore.wire.line import Decoder, Encoder
from lexicore.wire.responder import Responder
from lexicore.wire.robot import Robot

_SYMBOLS = "0123456789ABCDEFGHIJKLMNPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz+#@"
_LOWEST_HERTZ = const(500)
_HERTZ_APART = const(50)
_TONE_MS = const(100)


class MicrobitRobot(Robot):
    def __init__(self, name: bytes, about: bytes) -> None:
        """`about` is the JSON that describes the board, up to the value of "tables"."""
        super().__init__(name)
        self.about = about
        self.description = b""

    def serve(self, request: bytearray, end: int, reply: bytearray) -> int:
        kind = request[at.KIND]
        if kind == m.SETUP:  # a large table needs all the free heap, in one piece
            self.agent = self.state = None  # type: ignore[assignment]
            self.description = b""
            gc.collect()
        if kind == m.DESCRIBE:
            offset = offset_in(request)
            if offset == 0:
                self.description = self.about + slots.summary() + b"}"
            return put_bytes(reply, at.PAYLOAD, self.description, offset)
        if kind == m.SAVE:
            slots.save(self.rule, self.agent, self.state)
        elif kind == m.BLINK:
            display.scroll(self.name.decode(), wait=False)
        elif kind != m.NAMES:  # only a program has a use for them
            end = super().serve(request, end, reply)
            self.present(kind, request, reply)
            return end
        return at.PAYLOAD

    def present(self, kind: int, request: bytearray, reply: bytearray) -> None:
        """Show the signal that a move sent or took in, and sound one that it sent."""
        if kind == m.SPEAK or kind == m.SAY or (kind == m.STEP and self.agent.sender):
            signal = reply[at.ANSWER]
            # With a pin, the tone would also drive whatever is wired to it.
            pitch(_LOWEST_HERTZ + _HERTZ_APART * signal, _TONE_MS, pin=None, wait=False)
        elif kind == m.LISTEN:
            signal = request[at.SIGNAL]
        elif kind == m.STEP:
            signal = request[at.SEEN]
        else:
            return
        display.show(_SYMBOLS[signal])


def serve(name: bytes, about: bytes) -> None:
    """Answer requests until Ctrl-C."""
    responder = Responder(MicrobitRobot(name, about))
    decoder, encoder, byte = Decoder(), Encoder(), bytearray(1)
    while True:
        size = uart.readinto(byte) and decoder.feed(byte[0])
        size = size and responder.answer(decoder.frame, size)
        if size:
            uart.write(encoder.text, encoder.encode(responder.reply, size))
