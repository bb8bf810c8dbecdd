from concurrent.futures import Future
from types import SimpleNamespace

import numpy as np
import pytest

from lexibot import LexibotError
from lexibot.simulator.batches import play_all
from lexibot.simulator.engine import Played

WORK = [(SimpleNamespace(key=key), range(10, 10 + runs)) for key, runs in [("a", 90), ("b", 300)]]


class Hasty:
    """Workers that reach at most seven seeds of a batch, and give those as its records."""

    def __init__(self, count, failing=()):
        self.count = lambda: count
        self.expect = lambda tasks: None
        self.failing = failing

    def submit(self, cell, seeds):
        future = Future()
        if failed := [seed for seed in seeds[:7] if (cell.key, seed) in self.failing]:
            future.set_exception(LexibotError(f"{cell.key} {failed[0]}"))
        else:
            future.set_result(Played(np.array(seeds[:7])))
        return future


@pytest.mark.parametrize("count", [1, 3, 500])
def test_every_run_is_played_once(count):
    batches = play_all(Hasty(count), WORK)
    played = [(key, seed) for key, batch in batches for seed in batch.records]
    assert sorted(played) == [(cell.key, seed) for cell, seeds in WORK for seed in seeds]


@pytest.mark.parametrize("count", [1, 3, 500])
def test_the_first_failure_is_reported_however_many_play(count):
    workers = Hasty(count, {("a", 77), ("a", 99), *(("b", seed) for seed in range(400))})
    with pytest.raises(LexibotError, match="a 77"):
        list(play_all(workers, WORK))
