"""Real MicroPython for xtensa, RISC-V and the Cortex-M33 under qemu-user, behind ptys. Linux only.

These are processors, not chips: there is no ESP-IDF, USB, `machine` or true timing. An image is an
ELF file that takes descriptors 0 and 1 for its serial port, 3 for its flash memory and 4 for IP
packets. It ends when its port does, so it never outlives its owner.
"""

import os
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import tty
from pathlib import Path

EMULATORS = {  # by the ELF header's number for the processor
    40: ["qemu-arm", "-cpu", "cortex-a7"],  # it has the M33's instructions, and QEMU 7 can run it
    94: ["qemu-xtensa", "-cpu", "dc233c"],
    243: ["qemu-riscv32"],
}
ELF_MACHINE = 18
FLASH_BYTES = 1 << 20
SETTINGS = struct.Struct("<I4sI")  # the flash ends in the heap's address, the IP, the heap's size
PICO_RAM = 0x2000_0000
C6_RAM = 0x4081_0000
PATIENCE_SECONDS = 560  # the fixtures take minutes on the slowest emulator


class Chip:
    """A board with nothing but MicroPython, on `port`. Its IP packets come and go on `wire`."""

    def __init__(
        self, image: Path, *, heap_kb: int = 230, heap_at: int = PICO_RAM, ip: str = "127.0.0.2"
    ) -> None:
        self.ip = ip
        self._command = [*EMULATORS[image.read_bytes()[ELF_MACHINE]], str(image)]
        self._flash = tempfile.TemporaryFile()  # noqa: SIM115
        settings = SETTINGS.pack(heap_at, socket.inet_aton(ip), 1024 * heap_kb)
        os.pwrite(self._flash.fileno(), settings, FLASH_BYTES - SETTINGS.size)
        # The host's end is held open, so that the port outlives each of its users.
        self._board_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        self.port = os.ttyname(self._host_end)
        self.wire, self._boards_wire = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.wire.setblocking(False)
        self._switch_on()

    def power_cut(self) -> None:
        """Memory is lost and the flash is kept."""
        self._switch_off()
        self._switch_on()

    def mpremote(self, *arguments: str | Path) -> str:
        """Run mpremote on this board; return what it prints."""
        command = [sys.executable, "-m", "mpremote", "connect", self.port, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        if done.returncode:
            raise RuntimeError(done.stdout + done.stderr)
        return done.stdout

    def close(self) -> None:
        self._switch_off()
        os.close(self._board_end)
        os.close(self._host_end)
        for held in (self._flash, self.wire, self._boards_wire):
            held.close()

    def _switch_on(self) -> None:
        port, flash, wire = self._board_end, self._flash.fileno(), self._boards_wire.fileno()
        # In this order no descriptor is replaced before it is copied: the wire was opened last.
        places = [(port, 0), (port, 1), (flash, 3), (wire, 4)]
        actions = [(os.POSIX_SPAWN_DUP2, *place) for place in places]
        self._pid = os.posix_spawnp(
            self._command[0], self._command, os.environ, file_actions=actions
        )

    def _switch_off(self) -> None:
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
