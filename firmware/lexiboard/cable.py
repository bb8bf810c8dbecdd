"""The serial link, for a robot with more to do than wait for it. Others never import this file."""

import select
import sys

from lexicore import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable

    from lexiboard.usb import UsbLink
    from lexicore.wire.responder import Responder


class Cable:
    def __init__(self, usb: "UsbLink", after_reply: "Callable[[Responder], None] | None") -> None:
        self.usb = usb
        self.after_reply = after_reply
        self.open = True
        self.poller = select.poll()
        self.poller.register(sys.stdin, select.POLLIN)

    def serve_byte(self, timeout_ms: int) -> bool:
        """Whether a byte came in time. The frame that it completes is answered."""
        usb = self.usb
        if not self.poller.poll(timeout_ms):
            return False
        try:
            self.open = bool(usb.input.readinto(usb.byte))
            if self.open and (size := usb.decoder.feed(usb.byte[0])):
                usb.answer(size)
                if self.after_reply:
                    self.after_reply(usb.responder)
        except OSError:
            self.open = False
        return self.open
