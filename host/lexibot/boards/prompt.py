"""Finds out how a board is brought to MicroPython's prompt, for mpremote tries only once."""

import time
from contextlib import closing
from typing import NamedTuple

from lexibot.errors import LexibotError
from lexibot.links.serial import SerialLink

WAKE_SECONDS = 8.0
BOOT_SECONDS = 10.0  # as long as mpremote waits for boot.py
KNOCK_SECONDS = 0.4
SPARE_SECONDS = 1.5  # no two starts take the same time
RAW_PROMPT = b"raw REPL; CTRL-B to exit\r\n>"


class NoPrompt(LexibotError):
    """Ctrl-C did not bring up MicroPython's prompt."""


class Approach(NamedTuple):
    """How mpremote is to begin."""

    pause: float = 0  # seconds, for a board that restarts when its port is opened
    reset: bool = False  # softly, which frees the heap, and runs boot.py


def find_approach(device: str, *, reset: bool) -> Approach:
    """Stop whatever is running. A reset that is asked for is given up if boot.py does not end."""
    with closing(SerialLink(device)) as link:
        deaf_seconds = _interrupt(link)
        if reset:
            link.write(b"\x04")
            reset = _hears(link, BOOT_SECONDS, b"soft reboot", RAW_PROMPT)
            if not reset:
                _interrupt(link)
        link.leave_raw_repl()
        link.receive(0.05)  # closing discards what has not been sent
    return Approach(deaf_seconds and deaf_seconds + SPARE_SECONDS, reset)


def _interrupt(link: SerialLink) -> float:
    """Enter the raw REPL; return for how long the board did not listen."""
    for knocks in range(round(WAKE_SECONDS / KNOCK_SECONDS)):
        link.write(b"\r\x03\r\x01")
        if _hears(link, KNOCK_SECONDS, RAW_PROMPT):
            return knocks * KNOCK_SECONDS
    raise NoPrompt("MicroPython does not answer")


def _hears(link: SerialLink, seconds: float, *texts: bytes) -> bool:
    """Whether the texts arrive in time, in their order."""
    deadline = time.monotonic() + seconds
    heard = b""
    for text in texts:
        while text not in heard:
            if time.monotonic() >= deadline:
                return False
            heard = heard[-len(text) :] + link.read()
        heard = heard.partition(text)[2]
    return True
