"""What is behind each serial port, judged without opening it, and which may be written to."""

import glob
import os
import string
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from serial.tools.list_ports import comports
from serial.tools.list_ports_common import ListPortInfo

from lexibot.errors import BadInput
from lexibot.links.families import (
    BARE_PICO,
    BOOTSEL,
    KINDS,
    MICROBIT,
    MICROBIT_V1,
    OTHER_MICROPYTHON,
    UNKNOWN,
    V1_SERIALS,
    Kind,
)
from lexibot.util import shell, trust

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
        if self.kind in (MICROBIT_V1, BOOTSEL, BARE_PICO):
            return False
        return self.named or self.kind.micropython or trust.knows(self.identity)

    @property
    def steps(self) -> str:
        return "to install MicroPython, " + self.kind.steps.format(port=shell.command(self.device))

    @property
    def hindrance(self) -> str:
        """Why the port is not writable, and what to do."""
        if self.kind == MICROBIT_V1:
            return f"{self.device} is a micro:bit v1, which is too small; use a v2 or another board"
        if self.kind.shared:
            option = shell.command("--port", self.device)
            return f"{self.device} may be any device; if it is a robot, use {option}"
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
        return named_ports({true_name(device): device for device in found}.values())
    ports = [_recognise(info) for info in sorted(comports())]
    boards = [port for port in ports if port.kind != UNKNOWN or port.writable]
    return boards + [Port(drive, BOOTSEL) for drive in _bootsel_drives()]


def named_ports(devices: str | Iterable[str]) -> list[Port]:
    devices = [devices] if isinstance(devices, str) else [str(device) for device in devices]
    if len(set(map(true_name, devices))) < len(devices):
        raise BadInput("the same --port is given twice")
    usb = {true_name(info.device): _recognise(info) for info in comports()}
    matches = [usb.get(true_name(device), Port(device)) for device in devices]
    return [Port(d, m.kind, m.identity, named=True) for d, m in zip(devices, matches, strict=True)]


def candidate_ports() -> list[str]:
    """The ports that may be written to in search of robots."""
    return [port.device for port in attached_ports() if port.writable]


def true_name(device: str) -> str:
    """The same text for every name of one port."""
    if sys.platform == "win32":  # where realpath would open the port, and so reset its device
        return device.upper().removeprefix("\\\\.\\")
    return os.path.realpath(device)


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
    kind = KINDS.get((info.vid, info.pid), default)
    if kind == MICROBIT and serial.startswith(V1_SERIALS):
        kind = MICROBIT_V1
    return Port(info.device, kind, identity)


def _bootsel_drives() -> list[str]:
    drives = [drive for pattern in DRIVES for drive in _expand(pattern)]
    # Unlike Path.is_file, this takes a drive that is locked or not ready for a no.
    return [drive for drive in drives if os.path.isfile(Path(drive, "INFO_UF2.TXT"))]  # noqa: PTH113
