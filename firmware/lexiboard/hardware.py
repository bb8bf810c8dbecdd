"""What differs between boards: the timer, the LED and the room in the heap."""

import gc
import sys

from lexicore import const

TIMER = 0 if sys.platform == "esp32" else -1  # an ESP32 has no virtual timers
_GLINT_MS = const(40)
_BLINK_MS = const(125)
_BLINKS = const(20)
_SMALL_HEAP = const(512 * 1024)  # a larger one has room to spare, and takes long to collect


def pack_heap(tightly: bool) -> None:
    """Collect early, which keeps what lasts together, and leaves a table room in one piece.

    It would triple the time that a packet takes, so it ends before a radio or a program runs.
    """
    gc.threshold(4096 if tightly and gc.mem_free() < _SMALL_HEAP else -1)


class Led:
    """A timer switches it, so the robot never waits and nothing is allocated."""

    def __init__(self, pin: "int | None" = None) -> None:
        """Use this pin, or the one that the board calls LED: a guess might drive a motor."""
        self.changes = 0  # still to come; the LED is lit while this is odd
        self.on_timer = self.change  # binding a method allocates, so it is done once
        try:
            from machine import Pin, Timer

            self.pin = Pin("LED" if pin is None else pin, Pin.OUT)
            self.timer = Timer(TIMER)
            self.present = True
        except (ImportError, TypeError, ValueError):  # a desktop, or no such pin
            self.present = False

    def glint(self) -> None:
        """Show a success, unless the LED is still showing something."""
        if self.present and not self.changes:
            self.start(1, _GLINT_MS)

    def blink(self) -> None:
        """Blink for five seconds."""
        if not self.present:
            raise OSError("no LED is known")
        self.start(_BLINKS, _BLINK_MS)

    def start(self, blinks: int, period_ms: int) -> None:
        self.changes = 2 * blinks
        self.timer.init(period=period_ms, callback=self.on_timer)
        self.change(self.timer)

    def change(self, timer: object) -> None:
        self.changes = max(0, self.changes - 1)
        self.pin.value(self.changes & 1)
        if not self.changes:
            self.timer.deinit()
