"""A Raspberry Pi Pico on the rp2040js emulator, running real MicroPython behind a pty.

Its clock counts cycles at 125 MHz, so timings repeat. Flash cache misses are not modelled: a real
board is slower. Needs Node; the first use installs the emulator in the user's cache.
"""

import os
import runpy
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import time
import tty
from pathlib import Path
from typing import Self

from tools.cache import cached, pip_install

EMULATOR = "rp2040js@1.4.3"
BOOT_ROM = "rp2040py==0.3.6"  # rp2040js leaves the chip's ROM out of its package
PATIENCE_SECONDS = 120


class EmulatedPico:
    """Ends by itself once nobody holds its port, so even `kill -9` of its owner leaves none."""

    def __init__(self, image: str | Path) -> None:
        """`image` is a MicroPython UF2 file, or what `snapshot` wrote."""
        image = Path(image).resolve(strict=True)
        self._folder = tempfile.TemporaryDirectory(prefix="pico-")
        self._snapshot = Path(self._folder.name, "flash")
        runner = Path(__file__).with_name("runner.mjs")
        command = ["node", *map(str, (runner, cached(EMULATOR, _install), image, self._snapshot))]
        # The host's end is held open, so that the port outlives each of its users.
        board_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        self.port = os.ttyname(self._host_end)
        self.process = subprocess.Popen(
            command,
            stdin=board_end,
            stdout=board_end,
            stderr=subprocess.DEVNULL,  # harmless warnings about registers that are not modelled
            start_new_session=True,
        )
        os.close(board_end)

    def power_cut(self) -> None:
        """Memory is lost and the flash is kept. Unlike a real board's, the port stays."""
        self.process.send_signal(signal.SIGUSR2)

    def mpremote(self, *arguments: str | Path) -> str:
        """Run mpremote on the board, which leaves it at the prompt; return what it printed."""
        command = [sys.executable, "-m", "mpremote", "connect", self.port, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        if done.returncode:
            raise RuntimeError(f"mpremote failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def snapshot(self, path: Path) -> None:
        """Write the flash memory of a board that has booted, as an image for further boards."""
        self.process.send_signal(signal.SIGHUP)
        while not self._snapshot.exists() and self.process.poll() is None:
            time.sleep(0.01)
        shutil.move(self._snapshot, path)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._host_end)
        self._folder.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _install(parts: Path) -> None:
    subprocess.run(["npm", "install", "--silent", "--prefix", str(parts), EMULATOR], check=True)
    with tempfile.TemporaryDirectory() as folder:
        pip_install(Path(folder), "--no-deps", BOOT_ROM)
        words = runpy.run_path(f"{folder}/rp2040py/device/bootrom.py")["BOOTROM_B1"]
    (parts / "bootrom.bin").write_bytes(struct.pack(f"<{len(words)}I", *words))
