"""The firmware's main loop."""

from lexiboard.board import Board
from lexiboard.usb import UsbLink


def serve() -> None:
    """Answer requests until Ctrl-C or, on a desktop, until the port closes."""
    usb = UsbLink(Board())
    while usb.serve_byte():
        pass
