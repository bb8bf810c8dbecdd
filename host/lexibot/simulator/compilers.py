"""Compiles several rules at once. numba compiles on one core, so it takes other processes.

They pass their code on through the cache. What they fail to compile is compiled when it is needed.
"""

import subprocess
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from tempfile import TemporaryFile

import msgspec

from lexibot.errors import LexibotError
from lexibot.games.experiment import Experiment
from lexibot.games.registry import AnyExperiment
from lexibot.simulator.engine import Engine, is_compiled


def compile_together(experiments: Iterable[Experiment], jobs: int) -> None:
    """Compile the rules of these experiments on up to `jobs` cores, this process's included."""
    samples = {frozenset(part.rule for part in each.parts): each for each in experiments}
    if jobs == 1 or len(samples) < 2:
        return
    missing = [sample for sample in samples.values() if not is_compiled(sample)]
    with ExitStack() as stack:
        others = [_start(missing[k::jobs], stack) for k in range(1, min(jobs, len(missing)))]
        _compile(missing[::jobs])
        for process in others:
            process.wait()


def _start(experiments: list[Experiment], stack: ExitStack) -> "subprocess.Popen[bytes]":
    command, silence = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
    with TemporaryFile() as orders:
        orders.write(msgspec.json.encode(experiments))
        orders.seek(0)
        process = subprocess.Popen(command, stdin=orders, stdout=silence, stderr=silence)
    stack.enter_context(process)
    stack.callback(process.kill)
    return process


def _compile(experiments: list[Experiment]) -> None:
    for experiment in experiments:
        with suppress(LexibotError):  # it is reported in the experiment's turn
            Engine(experiment)


if __name__ == "__main__":
    _compile(msgspec.json.decode(sys.stdin.buffer.read(), type=list[AnyExperiment]))
