"""Desktop MicroPython robots that hear each other's calls, by UDP on loopback."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lexibot.benches.loopback import LOOPBACK, free_port
from lexibot.benches.processes import RobotProcess, write_firmware
from lexibot.boards.firmware import firmware_sources


class Room:
    """Has a port for each of `size` robots, and keeps their files in a folder."""

    def __init__(self, folder: Path, size: int) -> None:
        self.folder = folder
        taken: set[int] = set()
        self.ports = [free_port(taken) for _ in range(size)]
        self.addresses = [f"{LOOPBACK}:{port}" for port in self.ports]
        self.configs: dict[str, dict[str, Any]] = {}
        self.robots: dict[str, RobotProcess] = {}  # those that are switched on
        write_firmware(folder / "firmware", firmware_sources())

    def install(
        self, name: str, radio: Mapping[str, Any], sources: Mapping[str, bytes], port: int
    ) -> None:
        """Give a robot its radio's settings and its files, as `flash` would, but on loopback."""
        here = {"bind": (LOOPBACK, port), "everyone": [(LOOPBACK, each) for each in self.ports]}
        self.configs[name] = {"name": name, "radio": {**radio, **here}}
        write_firmware(self.folder / name, sources)

    def switch_on(self, name: str) -> RobotProcess:
        """Start a robot, with the tables that it has saved. One that is on reboots."""
        self.switch_off(name)
        firmware, home = self.folder / "firmware", self.folder / name
        self.robots[name] = RobotProcess(firmware, home, self.configs[name])
        return self.robots[name]

    def switch_off(self, name: str) -> None:
        if name in self.robots:
            self.robots.pop(name).stop()

    def close(self) -> None:
        for name in list(self.robots):
            self.switch_off(name)
