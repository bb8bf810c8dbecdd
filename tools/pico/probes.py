"""Measurements that run on a flashed board, for the benchmarks."""

import builtins
import gc
import time


def step_microseconds(steps: int) -> float:
    """The mean step of a sender and a receiver with the rule q, half-way through the cooling."""
    from lexicore.fixed import ONE
    from lexicore.rules.oneway.q import Rule

    total = 0
    for sender in (1, 0):
        agent = Rule(8, 8)
        agent.sender = sender
        agent.start(1, sender)
        agent.trials = agent.sender_cooling // 2
        agent.trial_ended()
        for i in range(steps):  # so that the table is no longer all ties
            agent.step(agent.generator.below(8), ONE if i % 8 == 0 else 0)
        started = time.ticks_us()
        for i in range(steps):
            agent.step(i & 7, 0)
        total += time.ticks_diff(time.ticks_us(), started)
    return total / (2 * steps)


def watch_heap() -> None:
    """For boot.py: when the firmware saves its tables, write down the heap that it holds."""
    plain_open = open

    def open_and_measure(path: str, mode: str = "r") -> object:
        if mode == "wb":
            gc.collect()
            held = gc.mem_alloc() - before
            with plain_open("heap", "w") as file:
                file.write(str(held))
        return plain_open(path, mode)

    builtins.open = open_and_measure  # type: ignore[assignment]
    gc.collect()
    before = gc.mem_alloc()
