"""A robot on a serial port."""

import errno
import sys
import threading
import time
from collections import deque
from contextlib import suppress

import serial

from lexibot.links import LinkLost
from lexicore.wire import fields
from lexicore.wire.line import Decoder, Encoder
from lexicore.wire.messages import PROBLEM
from lexicore.wire.remote import unpack

if sys.platform == "win32":
    PORT_ERRORS: tuple[type[Exception], ...] = (OSError,)
else:
    import termios

    PORT_ERRORS = (OSError, termios.error)  # an unplugged port raises either

BAUD = 115_200
POLL_SECONDS = 0.004  # set once: changing pyserial's timeout reconfigures the port
WRITE_SECONDS = 2.0
REVIVE_SECONDS = 2.0
SOFT_REBOOT = b"\x03\x02\x04"  # clear the prompt's line, leave the raw REPL, run main.py
SILICON_LABS = 0x10C4


class Unavailable(LinkLost):
    """The port cannot be opened."""


class InUse(Unavailable):
    def __init__(self, address: str) -> None:
        super().__init__(f"{address} is in use; close the run or the program that holds it")


class SerialLink:
    def __init__(self, address: str) -> None:
        self.address = address
        self.at_prompt = False  # MicroPython's prompt has echoed a request
        self.revives = False  # whether to answer that by starting main.py
        self._revived_at = -REVIVE_SECONDS
        self._encoder = Encoder()
        self._decoder = Decoder()
        self._frames: deque[bytes] = deque()
        self._lock = threading.Lock()
        try:
            self._port = _open(address)
        except (*PORT_ERRORS, ValueError) as error:
            raise _refusal(address, error) from None

    def send(self, frame: bytes) -> None:
        length = self._encoder.encode(bytearray(frame), len(frame))
        self.write(self._encoder.text[:length])

    def receive(self, timeout: float) -> bytes | None:
        deadline = time.monotonic() + timeout
        while not self._frames:
            for byte in self.read():
                if size := self._decoder.feed(byte):
                    self._accept(bytes(self._decoder.frame[:size]))
            if not self._frames and time.monotonic() >= deadline:
                return None
        return self._frames.popleft()

    def revive(self) -> None:
        """Restart the firmware of a board that Ctrl-C, or mpremote, left at the prompt."""
        if time.monotonic() - self._revived_at >= REVIVE_SECONDS:
            self._revived_at = time.monotonic()
            self.write(SOFT_REBOOT)

    def leave_raw_repl(self) -> None:
        """Send Ctrl-B, which stops no program. The raw REPL echoes nothing, and looks busy."""
        self.write(b"\x02")

    def close(self) -> None:
        with self._lock:
            # RTS with DTR off would reset an ESP32, so RTS goes first. A pty has neither line.
            with suppress(*PORT_ERRORS):
                self._port.rts = False
                self._port.dtr = False
            # Closing waits up to 30 s for output that a stuck board will never take.
            with suppress(*PORT_ERRORS):
                if self._port.is_open and self._port.out_waiting:
                    self._port.reset_output_buffer()
            with suppress(*PORT_ERRORS):
                self._port.close()

    def _accept(self, frame: bytes) -> None:
        if frame[fields.KIND] >= PROBLEM:
            self._frames.append(frame)
        elif unpack(frame):
            self.at_prompt = True
            if self.revives:
                self.revive()

    def write(self, data: bytes | bytearray) -> None:
        with self._lock:
            try:
                self._port.write(data)
            except serial.SerialTimeoutException:
                raise LinkLost(f"{self.address} takes no more data") from None
            except PORT_ERRORS as error:
                raise LinkLost(f"{self.address} went away ({error})") from None

    def read(self) -> bytes:
        """What has arrived, after a wait of POLL_SECONDS at most."""
        with self._lock:
            try:
                data = self._port.read(1)
                return data + self._port.read(self._port.in_waiting) if data else data
            except PORT_ERRORS as error:
                raise LinkLost(f"{self.address} went away ({error})") from None


def _open(address: str) -> serial.Serial:
    port = serial.serial_for_url(
        address,
        BAUD,
        timeout=POLL_SECONDS,
        write_timeout=WRITE_SECONDS,
        exclusive=True,
        do_not_open=True,
    )
    if sys.platform == "win32" and _vendor(address) == SILICON_LABS:
        # This driver raises RTS before DTR when it opens, which resets an ESP32.
        port.dtr = port.rts = False
        port.open()
        port.dtr = True
        port.rts = True
    else:
        port.open()
    return port


def _vendor(address: str) -> int | None:
    from serial.tools.list_ports import comports

    return next((port.vid for port in comports() if port.device == address), None)


def _refusal(address: str, error: Exception) -> Unavailable:
    code = getattr(error, "errno", None)
    if code in (errno.EAGAIN, errno.EBUSY) or "PermissionError" in str(error):  # Windows' wording
        return InUse(address)
    if code == errno.EACCES:
        return Unavailable(f"no permission to open {address}; join its group (dialout or uucp)")
    if code == errno.ENOENT:
        return Unavailable(
            f"there is no port {address}; `lexibot boards` lists the attached boards"
        )
    return Unavailable(f"cannot open {address}: {error}")
