"""Fixtures for tests marked `chips`, which run the images in the folder $LEXIBOT_CHIPS."""

import os
from contextlib import ExitStack, closing
from pathlib import Path

import pytest


def image(name):
    path = Path(os.environ.get("LEXIBOT_CHIPS", ""), f"{name}.elf")
    if not path.is_file():
        pytest.fail(f"name the folder that holds {path.name}: make test-chips CHIPS=FOLDER")
    return path


@pytest.fixture
def new_chip():
    """Call it with an image's name for a board with nothing but MicroPython."""
    from tools.chips import Chip  # needs Linux

    with ExitStack() as chips:
        yield lambda name, **options: chips.enter_context(closing(Chip(image(name), **options)))
