"""The command on a pseudo-terminal, and the screen that a terminal would show for it."""

import os
import select
import subprocess
import time

import pyte

from support import cli
from support.posix import require_posix

ALTERNATE = 1049  # the mode in which a program has a screen of its own


class _Screen(pyte.Screen):
    """pyte has no alternate screen, so this one is wiped when a program takes it or leaves it."""

    taken = False

    def set_mode(self, *modes, **more):
        self._switch(modes, taken=True)
        super().set_mode(*modes, **more)

    def reset_mode(self, *modes, **more):
        self._switch(modes, taken=False)
        super().reset_mode(*modes, **more)

    def _switch(self, modes, taken):
        if ALTERNATE in modes:
            self.taken = taken
            self.erase_in_display(2)
            self.cursor_position()


class Terminal:
    def __init__(self, *arguments, size=(80, 24)):
        require_posix()
        self.screen = _Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._port, theirs = os.openpty()
        self.resize(*size)
        env = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "PYTHONUTF8": "1"}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self.process = subprocess.Popen([*cli.COMMAND, *map(str, arguments)], env=env, **streams)
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        os.close(self._port)

    @property
    def lines(self):
        rows, columns = range(self.screen.lines), range(self.screen.columns)
        return ["".join(self.screen.buffer[y][x].data for x in columns) for y in rows]

    @property
    def text(self):
        return "\n".join(self.lines)

    def resize(self, columns, lines):
        import termios

        self.screen.resize(lines, columns)
        termios.tcsetwinsize(self._port, (lines, columns))

    def type(self, keys):
        os.write(self._port, keys.encode())

    def wait_for(self, words):
        """Read until a whole picture shows these words, or passes this test of the terminal."""
        deadline = time.monotonic() + 60
        while not (self._whole and (words(self) if callable(words) else words in self.text)):
            assert time.monotonic() < deadline, self.text
            assert self._read(), self.text

    def finish(self):
        while self._read():
            pass
        return self.process.wait()

    @property
    def _whole(self):
        """The view parks the cursor once it has drawn everything."""
        return not self.screen.taken or (self.screen.cursor.x, self.screen.cursor.y) == (0, 1)

    def _read(self):
        if select.select([self._port], [], [], 1)[0]:
            try:
                self._stream.feed(data := os.read(self._port, 65536))
            except OSError:  # how Linux says that the other end has closed
                return False
            return bool(data)
        return True
