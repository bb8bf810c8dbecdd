"""Fixtures for tests marked `microbit`, which run the official image on the emulator."""

from contextlib import ExitStack
from pathlib import Path

import pytest

import lexibot


@pytest.fixture
def microbit():
    """Call it for a new board: blank, or with the image that these options of `write_hex` give."""
    from tools.microbit import EmulatedMicrobit  # needs ptys, which other tests do without

    def start(**options):
        if options:
            lexibot.write_hex("image.hex", **options)
        image = Path("image.hex").read_text() if options else None
        return boards.enter_context(EmulatedMicrobit(image))

    with ExitStack() as boards:
        yield start
