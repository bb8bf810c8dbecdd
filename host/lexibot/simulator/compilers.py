"""Compiles in other processes, since numba uses one core and holds up the threads beside it.

They pass their code on through the cache. What they fail to compile is compiled when it is needed.
"""

import atexit
import os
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
from lexibot.simulator.jit.layout import Layout

_SPECIALISERS: "dict[Layout, subprocess.Popen[bytes]]" = {}


def compile_together(experiments: Iterable[Experiment], jobs: int) -> None:
    """Compile the rules of these experiments on up to `jobs` cores, this process's included."""
    samples = {frozenset(part.rule for part in each.parts): each for each in experiments}
    if jobs == 1 or len(samples) < 2:
        return
    missing = [sample for sample in samples.values() if not is_compiled(sample)]
    with ExitStack() as stack:
        others = []
        for k in range(1, min(jobs, len(missing))):
            others.append(stack.enter_context(_start(missing[k::jobs])))
            stack.callback(others[-1].kill)
        _compile(missing[::jobs])
        for process in others:
            process.wait()


def specialise_when_idle(engine: Engine) -> None:
    """Have a much played size compiled at the lowest priority, unless one is being so already."""
    size, busy = engine.tiers.sized, (each.poll() is None for each in [*_SPECIALISERS.values()])
    if engine.tiers.wanted() and size not in _SPECIALISERS and not any(busy):
        _SPECIALISERS[size] = process = _start([engine.experiment], "sized")
        atexit.register(process.kill)  # with no wait: on a busy machine it is slow even to end
        with suppress(AttributeError, OSError):  # Windows has no such call
            os.setpriority(os.PRIO_PROCESS, process.pid, 19)


def _start(experiments: list[Experiment], *tier: str) -> "subprocess.Popen[bytes]":
    command, silence = [sys.executable, "-P", "-m", __name__, *tier], subprocess.DEVNULL
    with TemporaryFile() as orders:
        orders.write(msgspec.json.encode(experiments))
        orders.seek(0)
        return subprocess.Popen(command, stdin=orders, stdout=silence, stderr=silence)


def _compile(experiments: list[Experiment], *, sized: bool = False) -> None:
    for experiment in experiments:
        with suppress(LexibotError):  # it is reported in the experiment's turn
            engine = Engine(experiment)
            if sized:
                engine.specialise()


if __name__ == "__main__":
    ordered = msgspec.json.decode(sys.stdin.buffer.read(), type=list[AnyExperiment])
    _compile(ordered, sized="sized" in sys.argv)
