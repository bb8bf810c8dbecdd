"""For fixtures that need POSIX. A test that needs it for itself is marked `posix`."""

import os

import pytest


def require_posix():
    if os.name != "posix":
        pytest.skip("needs POSIX")


def raw_pty():
    """The board's end and the host's end of a new pty, which passes every byte unchanged."""
    require_posix()

    import tty

    board_end, host_end = os.openpty()
    tty.setraw(host_end)
    return board_end, host_end
