"""What is behind each serial port, judged without opening it, and which may be written to."""

import glob
import os
import string
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from serial.tools.list_ports import comports
from serial.tools.list_ports_common import ListPortInfo

from lexibot.errors import BadInput
from lexibot.util import trust

UF2_STEPS = (
    "hold BOOTSEL while plugging it in, and copy its .uf2 file from micropython.org/download"
    " to the drive that appears"
)
MPFLASH_STEPS = "`pip install mpflash`, then `mpflash flash --serial {port} --board {board}`"
ESP32_STEPS = MPFLASH_STEPS.replace("{board}", "ESP32_GENERIC") + " (append _S2, _S3, _C3 or _C6)"


class Kind(NamedTuple):
    name: str
    steps: str  # that put MicroPython on it
    micropython: bool = False  # its USB id is MicroPython's own
    shared: bool = False  # unrelated devices have its USB id too


PICO = Kind("Pico", UF2_STEPS, micropython=True)
BARE_PICO = Kind("Pico without MicroPython", UF2_STEPS)
BOOTSEL = Kind("Pico in BOOTSEL mode", "copy its .uf2 file from micropython.org/download to {port}")
MICROBIT = Kind("micro:bit", "")
UNKNOWN = Kind("serial port", f"on a Pico, {UF2_STEPS}; on an ESP32, {ESP32_STEPS}")
OTHER_MICROPYTHON = UNKNOWN._replace(name="MicroPython board", micropython=True)

KINDS = {
    (0x2E8A, 0x0005): PICO,
    (0x2E8A, 0x0009): BARE_PICO,
    (0x2E8A, 0x000A): BARE_PICO,
    (0x303A, 0x4001): Kind("ESP32", ESP32_STEPS, micropython=True),
    (0x303A, 0x1001): Kind("ESP32 (USB-Serial/JTAG)", ESP32_STEPS, shared=True),
    (0x10C4, 0xEA60): Kind("CP210x bridge", ESP32_STEPS, shared=True),
    (0x1A86, 0x7523): Kind("CH340 bridge", ESP32_STEPS, shared=True),
    (0x1A86, 0x55D4): Kind("CH9102 bridge", ESP32_STEPS, shared=True),
    (0x0403, 0x6001): Kind("FTDI bridge", ESP32_STEPS, shared=True),
    (0x0403, 0x6015): Kind("FTDI bridge", ESP32_STEPS, shared=True),
    (0x0D28, 0x0204): MICROBIT,
}
DRIVES = (
    [f"{letter}:/" for letter in string.ascii_uppercase[3:]]
    if sys.platform == "win32"
    else ["/Volumes/RP*", "/media/*/RP*", "/run/media/*/RP*"]
)


@dataclass(frozen=True)
class Port:
    device: str
    kind: Kind = UNKNOWN
    identity: str = ""  # outlasts the port's name
    named: bool = False  # by the user

    @property
    def writable(self) -> bool:
        if self.kind in (MICROBIT, BOOTSEL, BARE_PICO):
            return False
        return self.named or self.kind.micropython or trust.knows(self.identity)

    @property
    def steps(self) -> str:
        return "to install MicroPython, " + self.kind.steps.format(port=self.device)

    @property
    def hindrance(self) -> str:
        """Why the port is not writable, and what to do."""
        if self.kind == MICROBIT:
            return f"{self.device} is a micro:bit, which is not supported; use a Pico or an ESP32"
        if self.kind.shared:
            return f"{self.device} may be any device; if it is a robot, use --port {self.device}"
        return f"{self.device} is a {self.kind.name}; {self.steps}"

    def remember(self) -> None:
        """A robot is here, so the port may be searched from now on."""
        if self.identity and not self.kind.micropython:
            trust.remember(self.identity)

    def forget(self) -> None:
        trust.forget(self.identity)


def attached_ports() -> list[Port]:
    """Those in $LEXIBOT_PORTS (paths or patterns) if it is set; else all that may be boards."""
    patterns = os.environ.get("LEXIBOT_PORTS")
    if patterns is not None:
        found = [device for pattern in patterns.split(os.pathsep) for device in _expand(pattern)]
        return named_ports({os.path.realpath(device): device for device in found}.values())
    ports = [_recognise(info) for info in sorted(comports())]
    boards = [port for port in ports if port.kind != UNKNOWN or port.writable]
    return boards + [Port(drive, BOOTSEL) for drive in _bootsel_drives()]


def named_ports(devices: str | Iterable[str]) -> list[Port]:
    devices = [devices] if isinstance(devices, str) else [str(device) for device in devices]
    if len(set(map(os.path.realpath, devices))) < len(devices):
        raise BadInput("the same --port is given twice")
    usb = {os.path.realpath(info.device): _recognise(info) for info in comports()}
    matches = [usb.get(os.path.realpath(device), Port(device)) for device in devices]
    return [Port(d, m.kind, m.identity, named=True) for d, m in zip(devices, matches, strict=True)]


def candidate_ports() -> list[str]:
    """The ports that may be written to in search of robots."""
    return [port.device for port in attached_ports() if port.writable]


def _expand(pattern: str) -> list[str]:
    if sys.platform == "win32":  # its ports are not files
        return [pattern] if pattern else []
    return sorted(glob.glob(pattern))  # noqa: PTH207


def _recognise(info: ListPortInfo) -> Port:
    if info.vid is None or info.pid is None:
        return Port(info.device)
    default = OTHER_MICROPYTHON if info.manufacturer == "MicroPython" else UNKNOWN
    # Cheap bridges have no serial number, or all have "0001": those go by their USB socket.
    serial = info.serial_number or ""
    identity = f"port {info.vid}:{info.pid} {serial if len(serial) > 4 else info.location}"
    return Port(info.device, KINDS.get((info.vid, info.pid), default), identity)


def _bootsel_drives() -> list[str]:
    drives = [drive for pattern in DRIVES for drive in _expand(pattern)]
    # Unlike Path.is_file, this takes a drive that is locked or not ready for a no.
    return [drive for drive in drives if os.path.isfile(Path(drive, "INFO_UF2.TXT"))]  # noqa: PTH113
