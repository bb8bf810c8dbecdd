"""A real MicroPython robot behind a cable that can misbehave, with a real pty at each end."""

import os
import random
import select
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from lexibot.benches.processes import RobotProcess, write_firmware
from lexibot.boards.firmware import firmware_sources
from support.posix import raw_pty, require_posix

BOOT_TEXT = b"ets Jul 29 2019 12:21:46\r\nrst:0x1 (POWERON_RESET),boot:0x13\r\nMPY: soft reboot\r\n"


class Cable:
    """`events` maps a count of requests to what happens as that request passes."""

    def __init__(self, name, firmware, port, *, faults=0.0, buffer=None, seed=0):
        self.name = name
        self.faults = faults
        self.buffer = buffer  # the board takes this many bytes at once, and drops the rest
        self.events = {}
        self.requests = 0
        self.sent = bytearray()
        self.stuck = False
        self.port = None
        self._firmware = firmware
        self._home = Path(f"home-{port}").absolute()
        self._random = random.Random(seed)
        self._partial = {}
        self._running = True
        self._lock = threading.RLock()
        self._power_on()
        self.plug(port)
        self._thread = threading.Thread(target=self._pump)
        self._thread.start()

    def plug(self, port):
        with self._lock:
            self._near, self._hosts_end = raw_pty()
            os.set_blocking(self._near, False)
            self.port = Path("ports", port).absolute()
            self.port.parent.mkdir(exist_ok=True)
            self.port.symlink_to(os.ttyname(self._hosts_end))

    def unplug(self):
        with self._lock:
            if self.port:
                self.port.unlink()
                os.close(self._near)
                os.close(self._hosts_end)
                self.port = None

    def power_cut(self):
        with self._lock:
            self._power_off()
            self._power_on()
            self.to_host(BOOT_TEXT)

    def swap_robots_with(self, other):
        """Each port stays open, and has the other's board behind it."""
        self.name, other.name = other.name, self.name
        self.power_cut()
        other.power_cut()

    def to_host(self, data):
        if self.port:
            with suppress(BlockingIOError):
                os.write(self._near, data)

    def close(self):
        self._running = False
        self._thread.join()
        self.unplug()
        self._power_off()

    def _power_on(self):
        self._robot = RobotProcess(self._firmware, self._home, {"name": self.name})
        self._far = os.open(self._robot.port, os.O_RDWR | os.O_NOCTTY)

    def _power_off(self):
        os.close(self._far)
        self._robot.stop()

    def _pump(self):
        while self._running:
            with suppress(OSError):  # an end was closed meanwhile
                select.select(self._ends(), [], [], 0.02)
            with self._lock:
                for end in select.select(self._ends(), [], [], 0)[0][:1]:
                    self._carry(end == self._far, os.read(end, 4096))

    def _ends(self):
        return [self._far, self._near] if self.port and not self.stuck else [self._far]

    def _carry(self, to_host, data):
        *frames, self._partial[to_host] = (self._partial.get(to_host, b"") + data).split(b"}")
        for frame in frames:
            if to_host:
                self.to_host(self._mangled(frame + b"}"))
                continue
            self.sent += frame + b"}"
            os.write(self._far, self._mangled(frame + b"}")[: self.buffer])
            self.requests += 1
            if event := self.events.pop(self.requests, None):
                event()

    def _mangled(self, frame):
        chance = self._random
        if chance.random() >= self.faults:
            return frame
        at = chance.randrange(len(frame))
        return chance.choice(
            [
                b"",
                frame * 2,
                frame[:at],
                frame[:at] + bytes([frame[at] ^ 1 << chance.randrange(8)]) + frame[at + 1 :],
                frame[:at] + frame[at + 1 :],
                chance.choice([BOOT_TEXT, chance.randbytes(40)]) + frame,
            ]
        )


@contextmanager
def cabled(*names, **options):
    """Robots with these names on ports/0, ports/1, ..."""
    require_posix()
    firmware = Path("firmware").absolute()
    write_firmware(firmware, firmware_sources())
    with ExitStack() as stack:
        cables = []
        for place, name in enumerate(names):
            cables.append(Cable(name, firmware, str(place), seed=place, **options))
            stack.callback(cables[-1].close)
        yield cables


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.002)
