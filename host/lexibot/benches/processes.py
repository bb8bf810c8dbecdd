"""The real firmware on desktop MicroPython: a process a robot, each behind a pseudo-terminal."""

import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from lexibot.benches import Reached
from lexibot.boards.firmware import firmware_sources
from lexibot.boards.programs import Files, read_programs
from lexibot.errors import BadInput
from lexibot.games.experiment import Experiment
from lexibot.links import Link, LinkLost
from lexibot.links.connection import Connection
from lexibot.links.program import STOP_SECONDS, ProgramStatus
from lexibot.links.serial import SerialLink
from lexibot.util.micropython import find_micropython
from lexicore.wire.paths import CONFIG, MAIN

LOAD_SECONDS = 15.0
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
        (home / CONFIG).write_bytes(json.dumps(config, ensure_ascii=False).encode())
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

    def __init__(self, program: Files = None) -> None:
        self._program = read_programs(program)
        self._folder = tempfile.TemporaryDirectory(prefix="lexibot-")
        self.firmware = Path(self._folder.name, "firmware")
        self.robots: dict[str, RobotProcess] = {}
        self._links: dict[str, Link] = {}

    def present(self) -> None:
        return None

    def connect(self, experiment: Experiment) -> list[Reached]:
        if experiment.robots > MAX_PROCESSES:
            raise BadInput(f"on micropython, robots must be from 2 to {MAX_PROCESSES}")
        write_firmware(self.firmware, firmware_sources(*set(experiment.rules)))
        names = experiment.robot_names
        for name in names:
            self.start(name)
        robots = [Reached(name, self.reach(name)) for name in names]
        if self._program.names:
            for robot in robots:
                self._require_program(robot.link)
        return robots

    def find(self, name: str) -> Link:
        """Replace a process that stopped answering, as a board would be reset."""
        self.start(name)
        return self.reach(name)

    def start(self, name: str) -> None:
        self._stop(name)
        home = Path(self._folder.name, name)
        write_firmware(home, self._program.sources)
        self.robots[name] = RobotProcess(self.firmware, home, self.configure(name))

    def configure(self, name: str) -> dict[str, Any]:
        return {"name": name, "installed": {"program": self._program.names}}

    def reach(self, name: str) -> Link:
        self._links[name] = SerialLink(self.robots[name].port)
        return self._links[name]

    def close(self) -> None:
        if self._program.names:
            self._interrupt()
        for name in list(self.robots):
            self._stop(name)
        self._folder.cleanup()

    def _require_program(self, link: Link) -> None:
        """Refuse a program that does not load: it was given for this very run."""
        try:
            about = Connection(link, LOAD_SECONDS).describe()
        except LinkLost:
            problem = f"{self._program.names[0]} is still busy; move slow work to a hook"
        else:
            if (program := msgspec.convert(about["program"], ProgramStatus)).loaded:
                return
            problem = str(program.problem)
        raise BadInput(f"the program does not load: {problem}")

    def _interrupt(self) -> None:
        """Give each robot Ctrl-C, and a moment for its stop()."""
        deadline = time.monotonic() + STOP_SECONDS
        for robot in self.robots.values():
            robot.process.send_signal(signal.SIGINT)
        for robot in self.robots.values():
            with suppress(subprocess.TimeoutExpired):
                robot.process.wait(max(0, deadline - time.monotonic()))

    def _stop(self, name: str) -> None:
        if name in self._links:
            self._links.pop(name).close()
        if name in self.robots:
            self.robots.pop(name).stop()
