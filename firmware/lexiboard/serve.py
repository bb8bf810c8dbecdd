"""The firmware's main loop."""

import select
import sys

from lexiboard import config
from lexiboard.board import Board
from lexiboard.usb import UsbLink


def serve() -> None:
    """Answer requests until Ctrl-C or, on a desktop, until the port closes."""
    board = Board()
    usb = UsbLink(board)
    cable = select.poll()
    cable.register(sys.stdin, select.POLLIN)
    radio = config.load().get("radio")
    if radio:
        from lexiboard.radio import serve_radio

        serve_radio(board, usb, cable, radio)
    while board.program:
        if not cable.poll(10):
            board.program.tick()
        elif not usb.serve_byte():
            return
    usb.serve()
