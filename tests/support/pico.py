"""Fixtures for tests marked `pico`, which run on emulated Picos with the image $LEXIBOT_UF2."""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest

from lexibot.boards.flash import flash
from tools.pico import EmulatedPico, Room


@pytest.fixture(scope="session")
def uf2():
    image = Path(os.environ.get("LEXIBOT_UF2", ""))
    if not image.is_file():
        pytest.fail("name a MicroPython image for the Pico: make test-pico UF2=FILE")
    return image


@pytest.fixture(scope="session")
def flashed_image(uf2, tmp_path_factory):
    """The flash memory of a robot named `pico`; copying it is quicker than flashing."""
    folder = tmp_path_factory.mktemp("flashed")
    with EmulatedPico(uf2) as pico, pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXIBOT_PORTS", "")
        patch.setenv("XDG_DATA_HOME", str(folder))
        flash(pico.port, name="pico")
        pico.snapshot(folder / "image")
    return folder / "image"


@pytest.fixture
def blank_pico(uf2):
    """Call it for a new board with nothing but MicroPython."""
    with ExitStack() as boards:
        yield lambda: boards.enter_context(EmulatedPico(uf2))


@pytest.fixture
def flashed_pico(flashed_image):
    """Call it for a new board that runs the firmware. All are named `pico`."""
    with ExitStack() as boards:
        yield lambda: boards.enter_context(EmulatedPico(flashed_image))


@pytest.fixture
def room_of(flashed_image):
    """Call it with a count, and the acoustics, for a room of robots. All are named `pico`."""
    with ExitStack() as rooms:
        yield lambda count, **options: rooms.enter_context(Room([flashed_image] * count, **options))
