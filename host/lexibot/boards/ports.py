"""Which serial ports may be written to in search of robots."""

import glob
import os

from serial.tools.list_ports import comports

MICROPYTHON_IDS = {(0x2E8A, 0x0005), (0x303A, 0x4001)}


def candidate_ports() -> list[str]:
    """$LEXIBOT_PORTS (paths or patterns) if set; else the ports known to be MicroPython's."""
    patterns = os.environ.get("LEXIBOT_PORTS")
    if patterns is not None:
        return [port for p in patterns.split(os.pathsep) for port in sorted(glob.glob(p))]  # noqa: PTH207
    return sorted(port.device for port in comports() if (port.vid, port.pid) in MICROPYTHON_IDS)
