"""A micro:bit v2 on the Unicorn emulator, running the official MicroPython image behind a pty.

The interpreter, its heap and its filesystem are the real machine code. The drivers below them are
never started: this module answers their calls. So no timer ticks, and the serial line has no
speed and never overflows. The image comes with micropython-microbit-fs.
"""

import hashlib
import io
import os
import random
import select
import struct
import threading
import time
from collections.abc import Callable
from typing import Self

from intelhex import IntelHex
from micropython_microbit_fs import get_bundled_hex
from unicorn import UC_ARCH_ARM, UC_HOOK_CODE, UC_MODE_MCLASS, UC_MODE_THUMB, Uc
from unicorn.arm_const import (
    UC_ARM_REG_PC,
    UC_ARM_REG_R0,
    UC_ARM_REG_R1,
    UC_ARM_REG_R2,
    UC_ARM_REG_SP,
    UC_CPU_ARM_CORTEX_M4,
)

from tools.microbit import addresses as at
from tools.microbit.flash_memory import FlashMemory

RETURN = b"\x70\x47"  # bx lr
CTRL_C = 3


class EmulatedMicrobit:
    """A board that runs in a thread of its own until it is closed."""

    def __init__(self, image: str | None = None) -> None:
        """`image` is the text of a .hex file; by default, MicroPython without any files."""
        self.pixels = [[0] * 5 for _ in range(5)]  # row by row, each from 0 to 9
        self.pitches: list[int] = []  # of every tone so far, in hertz
        self._received = bytearray()
        self._interruptible = self._closing = False
        self._cut = threading.Event()
        self._cpu = Uc(UC_ARCH_ARM, UC_MODE_THUMB | UC_MODE_MCLASS)
        self._load(IntelHex(io.StringIO(image or get_bundled_hex(2, at.RELEASE).content)))
        self.flash = FlashMemory(self._cpu, self._cut.set)
        self._answer_drivers()
        # The host's end is held open, so that the port outlives each of its users.
        import tty  # not at the top, since the tests import this module on Windows too

        self._line, self._host_end = os.openpty()
        os.set_blocking(self._line, False)
        tty.setraw(self._host_end)
        self.port = os.ttyname(self._host_end)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def power_cut(self) -> None:
        """Memory is lost and the flash is kept. Unlike a real board's, the port stays."""
        self._cut.set()
        while self._cut.is_set() and self._thread.is_alive():
            time.sleep(0.01)

    def close(self) -> None:
        self._closing = True
        self._cut.set()
        self._thread.join()
        os.close(self._line)
        os.close(self._host_end)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _load(self, image: IntelHex) -> None:
        if not hashlib.sha256(image.tobinstr(0, at.FILES - 1)).hexdigest().startswith(at.DIGEST):
            raise ValueError(f"the emulator runs only MicroPython {at.RELEASE} for the micro:bit")
        self._cpu.ctl_set_cpu_model(UC_CPU_ARM_CORTEX_M4)
        for start, size in ((0, at.FLASH_BYTES), (at.FACTORY, 0x2000), (at.RAM, at.RAM_BYTES)):
            self._cpu.mem_map(start, size)
        self._cpu.mem_write(0, image.tobinstr(0, size=at.FLASH_BYTES))
        self._cpu.mem_write(at.FACTORY, image.tobinstr(at.FACTORY, size=0x2000))
        self._cpu.mem_write(at.GEOMETRY, struct.pack("<2I", at.PAGE, at.FLASH_BYTES // at.PAGE))

    def _run(self) -> None:
        cpu = self._cpu
        source, start, end = struct.unpack("<3I", cpu.mem_read(at.INITIAL_DATA, 12))
        while not self._closing:
            self.flash.power_on()
            self._received.clear()
            self._interruptible = False
            cpu.mem_write(at.RAM, bytes(at.RAM_BYTES))
            cpu.mem_write(start, bytes(cpu.mem_read(source, end - start)))
            cpu.reg_write(UC_ARM_REG_SP, at.RAM + at.RAM_BYTES)
            cpu.emu_start(at.MAIN, 0xFFFFFFF0)
            self._cut.clear()

    def _answer_drivers(self) -> None:
        answers: dict[int, Callable[..., object]] = {
            at.SERIAL_WRITE: self._send,
            at.SERIAL_READABLE: self._readable,
            at.SERIAL_READ: lambda *_: self._received.pop(0),
            at.SET_INTERRUPT: self._set_interrupt,
            at.BACKGROUND: lambda *_: self._attend(0),
            at.IDLE: lambda *_: self._attend(0.02),
            at.MICROSECONDS: lambda *_: time.monotonic_ns() // 10**3,
            at.MILLISECONDS: lambda *_: time.monotonic_ns() // 10**6,
            at.RANDOM: lambda *_: random.getrandbits(32),
            at.RESET: lambda *_: self._cpu.emu_stop(),
            at.SET_PIXEL: lambda x, y, level: self.pixels[y].__setitem__(x, level),
            at.FIND_GLYPH: lambda character, *_: at.FONT + 5 * (character - ord(" ")),
            at.SET_PERIOD: self._set_period,
            **dict.fromkeys(at.IGNORED, lambda *_: 0),
        }
        for address, answer in answers.items():
            self._cpu.mem_write(address, RETURN)
            self._cpu.hook_add(UC_HOOK_CODE, self._call, answer, address, address)

    def _call(self, cpu: Uc, address: int, size: int, answer: Callable[..., object]) -> None:
        if self._cut.is_set() or self._closing:
            cpu.emu_stop()
            return
        result = answer(*map(cpu.reg_read, (UC_ARM_REG_R0, UC_ARM_REG_R1, UC_ARM_REG_R2)))
        if isinstance(result, int):
            cpu.reg_write(UC_ARM_REG_R0, result & 0xFFFFFFFF)

    def _send(self, address: int, size: int, _: int) -> None:
        data = self._cpu.mem_read(address, size)
        while data and select.select([], [self._line], [], 0.5)[1]:  # or nobody reads
            del data[: os.write(self._line, data)]

    def _receive(self, seconds: float) -> bool:
        """Take in what the host has sent. Tell whether a Ctrl-C in it must stop the program."""
        if select.select([self._line], [], [], 0 if self._received else seconds)[0]:
            self._received += os.read(self._line, 4096)
        return self._interruptible and CTRL_C in self._received

    def _readable(self, *_: int) -> bool:
        return not self._receive(0.02) and bool(self._received)

    def _attend(self, seconds: float) -> None:
        if self._receive(seconds):
            self._received.remove(CTRL_C)
            self._cpu.reg_write(UC_ARM_REG_PC, at.RAISE_INTERRUPT)

    def _set_interrupt(self, character: int, *_: int) -> None:
        self._interruptible = character == CTRL_C

    def _set_period(self, pin: int, microseconds: int, _: int) -> int:
        self.pitches.append(round(10**6 / microseconds))
        return 0
