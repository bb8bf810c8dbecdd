"""The real firmware on desktop MicroPython: a process a robot, each behind a pseudo-terminal."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lexibot.benches import Reached
from lexibot.boards.firmware import firmware_sources
from lexibot.boards.programs import read_program
from lexibot.errors import BadInput
from lexibot.games.experiment import Experiment
from lexibot.links import Link
from lexibot.links.serial import SerialLink
from lexibot.util.micropython import find_micropython
from lexicore.wire.paths import CONFIG, MAIN, PROGRAM

MAX_PROCESSES = 100  # each takes six file descriptors, and pyserial cannot use those past 1,023


def write_firmware(folder: Path, sources: Mapping[str, bytes]) -> None:
    for path, source in sources.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(source)


class RobotProcess:
    """One robot. It ends once nobody holds its port, so `kill -9` of the host leaves none."""

    def __init__(self, firmware: Path, home: Path, config: Mapping[str, Any]) -> None:
        interpreter = find_micropython()

        import tty  # not on Windows, where the line above has refused

        home.mkdir(exist_ok=True)
        (home / CONFIG).write_text(json.dumps(config))
        board_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        self.port = os.ttyname(self._host_end)
        self.process = subprocess.Popen(
            [interpreter, firmware / MAIN],
            stdin=board_end,
            stdout=board_end,
            stderr=board_end,
            cwd=home,
            env={**os.environ, "MICROPYPATH": f"{firmware}:.:.frozen"},
            start_new_session=True,  # Ctrl-C is for the host, which then stops the robots
        )
        os.close(board_end)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._host_end)


class ProcessBench:
    concurrent = True

    def __init__(self, program: str | None = None) -> None:
        self._own_files = {PROGRAM: read_program(program)} if program else {}
        self._folder = tempfile.TemporaryDirectory(prefix="lexibot-")
        self.firmware = Path(self._folder.name, "firmware")
        self.robots: dict[str, RobotProcess] = {}
        self._links: dict[str, Link] = {}

    def present(self) -> None:
        return None

    def connect(self, experiment: Experiment) -> list[Reached]:
        if experiment.robots > MAX_PROCESSES:
            raise BadInput(f"on micropython, robots must be from 2 to {MAX_PROCESSES}")
        write_firmware(self.firmware, firmware_sources(experiment.rule))
        names = experiment.robot_names
        for name in names:
            self.start(name)
        return [Reached(name, self.reach(name)) for name in names]

    def find(self, name: str) -> Link:
        """Replace a process that stopped answering, as a board would be reset."""
        self.start(name)
        return self.reach(name)

    def start(self, name: str) -> None:
        self._stop(name)
        home = Path(self._folder.name, name)
        write_firmware(home, self._own_files)
        self.robots[name] = RobotProcess(self.firmware, home, self.configure(name))

    def configure(self, name: str) -> dict[str, Any]:
        return {"name": name}

    def reach(self, name: str) -> Link:
        self._links[name] = SerialLink(self.robots[name].port)
        return self._links[name]

    def close(self) -> None:
        for name in list(self.robots):
            self._stop(name)
        self._folder.cleanup()

    def _stop(self, name: str) -> None:
        if name in self._links:
            self._links.pop(name).close()
        if name in self.robots:
            self.robots.pop(name).stop()
