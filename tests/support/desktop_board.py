"""A board for mpremote to flash: desktop MicroPython behind a pty, with a folder for its flash.

Desktop MicroPython has no soft reset, so the prompts are played here. Every script, and the
firmware, runs on the real interpreter.
"""

import os
import select
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

from lexibot.util.micropython import find_micropython
from support.posix import raw_pty

RAW_BANNER = b"raw REPL; CTRL-B to exit\r\n>"
EXECUTOR = r"""
import sys
names = {}
while size := sys.stdin.buffer.readline():
    try:
        exec(sys.stdin.buffer.read(int(size)), names)
        print("\x04\x04>", end="")
    except Exception as error:
        print("\x04", end="")
        sys.print_exception(error)
        print("\x04>", end="")
"""


class DesktopBoard:
    def __init__(self, folder: Path, name: str):
        self.home = folder / name
        self.home.mkdir()
        self.port = str(folder / "ports" / name)
        Path(self.port).parent.mkdir(exist_ok=True)
        self.cut_at = None  # the board is unplugged before a line of script that holds these bytes
        self.scripts = []
        self.plug_in()

    def plug_in(self):
        self._board_end, self._host_end = raw_pty()
        Path(self.port).symlink_to(os.ttyname(self._host_end))
        self._process = None
        self._powered = True
        self._boot()
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def unplug(self):
        self._powered = False
        self._thread.join()

    def power_cut(self):
        self.unplug()
        self.plug_in()

    def files(self):
        paths = sorted(path for path in self.home.rglob("*") if path.is_file())
        return {path.relative_to(self.home).as_posix(): path.read_bytes() for path in paths}

    def _serve(self):
        while self._powered:
            for byte in self._listen():
                self._state(bytes([byte]))
        self._stop()
        Path(self.port).unlink()
        os.close(self._board_end)
        os.close(self._host_end)

    def _listen(self):
        ready = select.select([self._board_end], [], [], 0.02)[0]
        return os.read(self._board_end, 65536) if ready else b""

    def _boot(self):
        self._stop()
        self._state = self._prompt
        if (self.home / "main.py").exists():
            self._start("main.py")
            self._state = self._running

    def _running(self, byte):
        if byte == b"\x03" or self._process.poll() is not None:
            self._stop()
            self._state = self._prompt
            self._prompt(byte)
        else:
            with suppress(BrokenPipeError):
                self._process.stdin.write(byte)

    def _prompt(self, byte):
        if byte == b"\x01":
            self._state = self._raw
            self._say(RAW_BANNER)
        elif byte == b"\x04":
            self._boot()
        elif byte >= b" ":
            self._say(byte)

    def _raw(self, byte):
        if byte == b"\x02":
            self._state = self._prompt
        elif byte == b"\x04":
            self._stop()
            self._say(b"MPY: soft reboot\r\n" + RAW_BANNER)
        elif byte == b"\x05":
            self._script = bytearray()
            self._state = self._pasting
        elif byte == b"\x01":
            self._say(RAW_BANNER)

    def _pasting(self, byte):
        if byte == b"\x01":  # ends the request for raw-paste mode
            self._say(b"R\x01\xff\x7f")
        elif byte == b"\x04":
            self._say(b"\x04")
            self._state = self._raw
            self._execute(bytes(self._script[1:]))
        else:
            self._script += byte

    def _execute(self, script):
        self.scripts.append(script)
        if self.cut_at and self.cut_at in script:
            script = script[: script.rfind(b"\n", 0, script.index(self.cut_at)) + 1]
            script += b"raise SystemExit\n"
            self._powered, self.cut_at = False, None
        if self._process is None:
            self._start("-c", EXECUTOR)
        self._process.stdin.write(b"%d\n%s" % (len(script), script))
        if not self._powered:
            self._process.wait()

    def _start(self, *arguments):
        self._process = subprocess.Popen(
            [find_micropython(), *arguments],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=self._board_end,
            stderr=self._board_end,
            cwd=self.home,
            env={"MICROPYPATH": ":.frozen"},
        )

    def _stop(self):
        if self._process:
            with self._process:
                self._process.kill()
            self._process = None

    def _say(self, data):
        os.write(self._board_end, data)


class ResettingBoard(DesktopBoard):
    """Restarts when its port is opened, and hears nothing meanwhile, as an ESP32 may."""

    def __init__(self, folder, name, deaf_seconds):
        self.deaf_seconds = deaf_seconds
        super().__init__(folder, name)

    def _serve(self):
        # Only a port that nobody holds shows when it is opened.
        with open(os.devnull) as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), self._host_end, inheritable=False)
        self._hears_at = None
        super()._serve()

    def _listen(self):
        try:
            heard = super()._listen()
        except OSError:
            self._hears_at = None
            time.sleep(0.001)
            return b""
        if self._hears_at is None:
            self._hears_at = time.monotonic() + self.deaf_seconds
            self._boot()
        return heard if time.monotonic() >= self._hears_at else b""
