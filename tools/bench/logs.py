"""Runs on virtual robots, and `verify` of their logs, beside the release 0.1.0."""

import io
import json
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp

from tools.bench.rows import Row, fastest

ROOT = Path(__file__).parents[2]
RELEASE = "55d30a1"
PACKAGES = ("host", "shared", "firmware")
RUNS = {  # each of a million exchanges, under a rule that both releases play alike
    "50 robots at 16×16": "--rule incremental --robots 50 --meanings 16 --max-rounds 52",
    "20 robots at 4×4": "--rule aco --robots 20 --max-rounds 1316 --patience 1316",
}
SET_UP = "--rule aco --robots 1000 --meanings 16 --random-pairs 1 --max-rounds 1 --patience 1"


class _Release:
    """Runs the command from one source tree."""

    def __init__(self, source: Path, scratch: Path) -> None:
        self._path = os.pathsep.join(str(source / package) for package in PACKAGES)
        self._folder = Path(mkdtemp(dir=scratch))
        self.compiled = ""  # the folder of its machine code

    def seconds(self, command: str) -> float:
        """Return the processor time that a command takes, on all cores together."""
        env = os.environ | {"PYTHONPATH": self._path, "NUMBA_CACHE_DIR": self.compiled}
        words = [sys.executable, "-m", "lexibot", *command.split(), "--json"]
        before = os.times()
        done = subprocess.run(words, cwd=self._folder, env=env, capture_output=True, check=True)
        self.exchanges: int = json.loads(done.stdout)["exchanges"]
        return sum(os.times()[2:4]) - sum(before[2:4])

    def rate(self, command: str) -> float:
        seconds = self.seconds(command)
        return round(self.exchanges / seconds)


def rows(scratch: Path) -> Iterator[Row]:
    archive = subprocess.check_output(["git", "archive", RELEASE, *PACKAGES], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(scratch / RELEASE)
    ours, theirs = _Release(ROOT, scratch), _Release(scratch / RELEASE, scratch)

    def row(what: str, rate: float, yardstick: float) -> Row:
        return Row(what, "exchanges/s", rate, "0.1.0", yardstick)

    for number, (team, options) in enumerate(RUNS.items()):
        run, verify = f"run lexicon {options} --log {number}.db", f"verify {number}.db"
        yield row(f"`run` on virtual robots, logged, {team}", ours.rate(run), theirs.rate(run))
        ours.compiled = mkdtemp(dir=scratch)
        first, yardstick = ours.rate(verify), theirs.rate(verify)
        yield row("`verify` of that log, nothing compiled", first, yardstick)
        yield row("`verify` of that log, again", ours.rate(verify), yardstick)
    command = f"run lexicon {SET_UP}"
    rates = fastest(lambda: 1 / ours.seconds(command), lambda: 1 / theirs.seconds(command))
    yield Row(
        "One act among 1,000 virtual robots at 16×16", "s", 1 / rates[0], "0.1.0", 1 / rates[1]
    )
