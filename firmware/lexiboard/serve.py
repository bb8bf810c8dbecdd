"""The firmware's main loop."""

from lexiboard import config
from lexiboard.board import BoardRobot
from lexiboard.hardware import pack_heap
from lexiboard.usb import UsbLink


def serve() -> None:
    """Answer requests until Ctrl-C or, on a desktop, until the port closes."""
    board = BoardRobot()
    usb = UsbLink(board)
    radio = config.load().get("radio")
    try:
        if radio:
            from lexiboard.radio.loop import serve_radio

            serve_radio(board, usb, radio)
        if board.program:
            pack_heap(False)
            board.program.serve_cable(usb)
        else:
            usb.serve()
    finally:
        if board.program:
            board.program.end_run()
