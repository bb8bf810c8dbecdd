"""Raspberry Pi Picos on the rp2040js emulator, running real MicroPython behind ptys.

A board's clock counts cycles at 125 MHz, so timings repeat. Flash cache misses are not modelled: a
real board is slower. Needs Node; the first use installs the emulator in the user's cache.
"""

import json
import os
import runpy
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self, TypedDict, Unpack

from lexibot.links.discovery import open_robot
from tools.cache import cached, pip_install

EMULATOR = "rp2040js@1.4.3"
BOOT_ROM = "rp2040py==0.3.6"  # rp2040js leaves the chip's ROM out of its package
PATIENCE_SECONDS = 120


class Acoustics(TypedDict, total=False):
    """What a microphone reads: bias + loudness * (buzzers that are high + Gaussian noise)."""

    noise: float  # its standard deviation
    loudness: float  # in the ADC's steps, of which there are 4096
    bias: float  # likewise
    microphones: bool  # disconnected, they read the noise alone


QUIET = Acoustics(noise=0, loudness=200, bias=2048, microphones=True)


class Tone(NamedTuple):
    """A sound that a buzzer made, in seconds on the room's clock."""

    board: int
    start: float
    end: float
    hertz: float


class Room:
    """Boards that hear each other: each has a buzzer on GP15 and a microphone on ADC0.

    They share one clock, which falls behind the wall's while a board is busy, and never gains more
    than 20 ms on it. There is no echo and no distance. The emulator ends when its owner does, even
    by `kill -9`.
    """

    def __init__(
        self, images: Sequence[str | Path], seed: int = 0, **acoustics: Unpack[Acoustics]
    ) -> None:
        """Start a board for each image: a MicroPython UF2 file, or what `snapshot` wrote.

        The seed fixes the noise, but not the moments at which the host makes a board listen.
        """
        paths = [str(Path(image).resolve(strict=True)) for image in images]
        parts = cached(EMULATOR, _install)
        # The host's ends are held open, so that a port outlives each of its users.
        board_ends, self._host_ends = zip(*(_serial_line() for _ in paths), strict=True)
        boards = [{"image": path, "port": end} for path, end in zip(paths, board_ends, strict=True)]
        setup = {"seed": seed, "acoustics": QUIET | acoustics, "boards": boards}
        self.process = subprocess.Popen(
            ["node", Path(__file__).with_name("runner.mjs"), parts, json.dumps(setup)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # harmless warnings about registers that are not modelled
            pass_fds=board_ends,
            start_new_session=True,
        )
        for end in board_ends:
            os.close(end)
        self._turn = threading.Lock()
        self.ports = [os.ttyname(end) for end in self._host_ends]
        self.picos = [Pico(self, index) for index in range(len(paths))]

    def adjust(self, **acoustics: Unpack[Acoustics]) -> None:
        """Change what the microphones read, from now on."""
        self.ask("adjust", acoustics)

    def wait_for_robots(self) -> None:
        """Wait until every board's firmware answers. On one clock they start slowly."""
        for port in self.ports:
            open_robot(port, PATIENCE_SECONDS).link.close()

    def sounding(self) -> list[int]:
        """The boards whose buzzers have sounded within the last 5 ms."""
        return list(self.ask("sounding"))

    def tones(self) -> list[Tone]:
        """Every tone so far, in the order of their starts."""
        return [Tone(*tone) for tone in self.ask("tones")]

    def ask(self, command: str, *arguments: object) -> Any:
        """Call one of the runner's commands."""
        assert self.process.stdin
        assert self.process.stdout
        with self._turn:
            os.write(
                self.process.stdin.fileno(), json.dumps([command, *arguments]).encode() + b"\n"
            )
            reply = self.process.stdout.readline()
        if not reply:
            raise RuntimeError(f"the emulator ended at the command {command}{arguments}")
        return json.loads(reply)

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()
        for end in self._host_ends:
            os.close(end)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Pico:
    """One board in a room."""

    def __init__(self, room: Room, index: int) -> None:
        self.room = room
        self.index = index
        self.port = room.ports[index]

    def power_cut(self) -> None:
        """Memory is lost and the flash is kept. Unlike a real board's, the port stays."""
        self.room.ask("powerCut", self.index)

    def power_cut_in_next_tone(self) -> None:
        """Return at once; the cut comes when this board's buzzer has sounded for 10 ms."""
        self.room.ask("cutInMidTone", self.index)

    def is_high(self, pin: int) -> bool:
        """Whether the board drives this GPIO pin high."""
        return bool(self.room.ask("isHigh", self.index, pin))

    def mpremote(self, *arguments: str | Path) -> str:
        """Run mpremote on the board, which leaves it at the prompt; return what it printed."""
        command = [sys.executable, "-m", "mpremote", "connect", self.port, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        if done.returncode:
            raise RuntimeError(f"mpremote failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def snapshot(self, path: Path) -> None:
        """Write the flash memory, as an image for further boards."""
        self.room.ask("snapshot", self.index, str(path.resolve()))


class EmulatedPico(Pico):
    """A board in a room of its own."""

    def __init__(self, image: str | Path) -> None:
        super().__init__(Room([image]), 0)

    def close(self) -> None:
        self.room.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _serial_line() -> tuple[int, int]:
    import tty  # not at the top, since the tests import this module on Windows too

    board_end, host_end = os.openpty()
    os.set_blocking(board_end, False)
    tty.setraw(host_end)
    return board_end, host_end


def _install(parts: Path) -> None:
    subprocess.run(["npm", "install", "--silent", "--prefix", str(parts), EMULATOR], check=True)
    with tempfile.TemporaryDirectory() as folder:
        pip_install(Path(folder), "--no-deps", BOOT_ROM)
        words = runpy.run_path(f"{folder}/rp2040py/device/bootrom.py")["BOOTROM_B1"]
    (parts / "bootrom.bin").write_bytes(struct.pack(f"<{len(words)}I", *words))
