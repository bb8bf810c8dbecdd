"""The main loop of a board that has a radio."""

from time import ticks_diff, ticks_ms

from lexiboard.cable import Cable
from lexiboard.hardware import pack_heap
from lexicore import TYPE_CHECKING, const

if TYPE_CHECKING:
    from typing import Any

    from lexiboard.board import BoardRobot
    from lexiboard.radio import Radio
    from lexiboard.usb import UsbLink

_IDLE_MS = const(20)  # an ESP32's serial buffer fills in 22 ms
_ATTENTIVE_MS = const(1000)
_BYTES_AT_ONCE = const(256)  # so that a flood on the cable cannot silence the radio


def serve_radio(board: "BoardRobot", usb: "UsbLink", settings: "dict[str, Any]") -> None:
    """Serve the radio and the cable. Returns if the port closes, or the radio fails."""
    board.radio = {"gateway": bool(settings.get("gateway")), "started": True}
    try:
        radio = __import__(settings["module"], None, None, ("Radio",)).Radio(settings)
        cable = Cable(usb, board.program.after_reply if board.program else None)
        _serve(board, cable, radio, _role(board, usb, radio, settings))
    except Exception as error:  # the cable must still answer, to say what is wrong
        board.radio.update(started=False, problem=type(error).__name__ + ": " + str(error))


def _serve(board: "BoardRobot", cable: Cable, radio: "Radio", role: "Any") -> None:
    pack_heap(False)
    used_at = ticks_ms()
    while cable.open:
        # Radios and the cable share no way to wait, so the wait is short while the cable is in use.
        attentive = 0 <= ticks_diff(ticks_ms(), used_at) < _ATTENTIVE_MS
        busy = role.step(1 if attentive else _IDLE_MS)
        if board.program and not (busy or attentive):
            board.program.tick()
        board.radio["problem"] = getattr(radio, "problem", "")
        for _ in range(_BYTES_AT_ONCE):
            if not cable.serve_byte(0):
                break
            role.overhear(cable.usb.byte[0])
            used_at = ticks_ms()


def _role(board: "BoardRobot", usb: "UsbLink", radio: "Radio", settings: "dict[str, Any]") -> "Any":
    """What the board does on the air. Only that role's code is loaded."""
    if settings.get("gateway"):
        from lexiboard.radio.gateway import Gateway

        return Gateway(radio, usb.output)

    from lexiboard.radio.air import Air

    air = Air(radio, settings["key"], board.name)
    if settings.get("hostless"):
        from lexiboard.radio.hostless import Hostless

        return Hostless(board, air, settings.pop("hostless"))  # whose heap is then free

    from lexiboard.radio.node import Node
    from lexiboard.radio.visitor import Visitor

    return Visitor(Node(board, air))
