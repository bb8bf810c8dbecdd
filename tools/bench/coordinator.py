"""The coordinator: acts at the same time over slow links, and small commands from start to end."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import lexibot
from lexibot.benches.processes import ProcessBench
from lexibot.links import Link
from tools.bench.rows import REPEATS, Row, fastest

DELAY = 0.005
COMMANDS = {  # and the most seconds that each should take
    "--help": 0.3,
    "run lexicon": 0.5,
    "run oneway --trials 20": 0.5,
    "simulate lexicon --runs 100": 1.5,
    "simulate oneway --runs 100": 1.5,
}


class _Delayed:
    def __init__(self, link: Link) -> None:
        self._link = link
        self.address, self.receive, self.close = link.address, link.receive, link.close

    def send(self, frame: bytes) -> None:
        time.sleep(DELAY)
        self._link.send(frame)


class _DelayedBench(ProcessBench):
    def reach(self, name: str) -> Link:
        return _Delayed(super().reach(name))


class _Stopwatch(lexibot.Watcher):
    def started(self, scene: object) -> None:
        self.start = time.perf_counter()

    def round_ended(self, played: object) -> None:
        self.seconds = time.perf_counter() - self.start


def rows(scratch: Path) -> Iterator[Row]:
    ten, two = fastest(partial(_delayed, scratch, 10, 3), partial(_delayed, scratch, 2, 25))
    yield Row("Ten robots behind links with 5 ms delay", "exchanges/s", ten, "two robots", two)
    for command, limit in COMMANDS.items():
        seconds = min(_seconds(scratch, command) for _ in range(REPEATS + 1))
        yield Row(f"`lexibot {command}`", "s", seconds, "target", limit)


def _delayed(scratch: Path, robots: int, rounds: int) -> float:
    stopwatch = _Stopwatch()
    team = lexibot.Lexicon(robots=robots, meanings=7, max_rounds=rounds, patience=rounds)
    with closing(_DelayedBench()) as bench:
        log = Path(mkdtemp(dir=scratch), "run.db")
        run = lexibot.run(team, bench=bench, watcher=stopwatch, log=log)
    return run.exchanges / stopwatch.seconds


def _seconds(scratch: Path, command: str) -> float:
    started = time.perf_counter()
    lexibot_command = [sys.executable, "-m", "lexibot", *command.split()]
    subprocess.run(lexibot_command, cwd=scratch, capture_output=True, check=True)
    return time.perf_counter() - started
