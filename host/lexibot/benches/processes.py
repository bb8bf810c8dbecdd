"""The real firmware on desktop MicroPython: a process a robot, each behind a pseudo-terminal."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lexibot.benches import Reached, made_up_names
from lexibot.errors import BadInput
from lexibot.experiment import Experiment
from lexibot.firmware import firmware_sources
from lexibot.interpreter import find_micropython
from lexibot.links import Link
from lexibot.links.serial import SerialLink

MAX_PROCESSES = 100  # each takes six file descriptors, and pyserial cannot use those past 1,023


def write_firmware(folder: Path, sources: Mapping[str, bytes]) -> None:
    for path, source in sources.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(source)


class RobotProcess:
    """Ends by itself once nobody holds its port, so even `kill -9` of the host leaves none."""

    def __init__(self, firmware: Path, home: Path, config: Mapping[str, Any]) -> None:
        interpreter = find_micropython()

        import tty  # not on Windows, where the line above has refused

        home.mkdir(exist_ok=True)
        (home / "lexibot.json").write_text(json.dumps(config))
        board_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        self.port = os.ttyname(self._host_end)
        self.process = subprocess.Popen(
            [interpreter, firmware / "main.py"],
            stdin=board_end,
            stdout=board_end,
            stderr=board_end,
            cwd=home,
            env={**os.environ, "MICROPYPATH": f"{firmware}:.frozen"},
            start_new_session=True,  # Ctrl-C is for the host, which then stops the robots
        )
        os.close(board_end)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._host_end)


class ProcessBench:
    concurrent = True

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="lexibot-")
        self._firmware = Path(self._folder.name, "firmware")
        self._robots: dict[str, RobotProcess] = {}
        self._links: dict[str, Link] = {}

    def present(self) -> None:
        return None

    def connect(self, experiment: Experiment) -> list[Reached]:
        if experiment.settings.robots > MAX_PROCESSES:
            raise BadInput(f"on micropython, robots must be from 2 to {MAX_PROCESSES}")
        write_firmware(self._firmware, firmware_sources(experiment.rule))
        return [Reached(name, self.find(name)) for name in made_up_names(experiment)]

    def find(self, name: str) -> Link:
        """A process that stopped answering is replaced, as a board would be reset."""
        self._stop(name)
        home = Path(self._folder.name, name)
        self._robots[name] = RobotProcess(self._firmware, home, {"name": name})
        self._links[name] = SerialLink(self._robots[name].port)
        return self._links[name]

    def close(self) -> None:
        for name in list(self._robots):
            self._stop(name)
        self._folder.cleanup()

    def _stop(self, name: str) -> None:
        if name in self._links:
            self._links.pop(name).close()
        if name in self._robots:
            self._robots.pop(name).stop()
