"""Methods of plain objects, compiled as they are written."""

from array import array

import numba
import pytest

from lexibot.simulator.jit.bridge import handle, renew, unwrap
from lexibot.simulator.jit.layout import Image


def doubled(value):
    return 2 * value


class Counter:
    FIXED = ("step",)
    BONUSES = array("h", [10, -20])

    def __init__(self):
        self.step = 3
        self.total = 0
        self.seen = array("h", [0, 0])

    def count(self, at, times=1):
        self.total += doubled(self.step) * times + self.BONUSES[at]
        self.seen[at] = self.total
        return self.total


class Pair:
    VARYING = ("counters",)

    def __init__(self, kind):
        self.counters = [kind(), kind()]

    def count(self, at):
        return self.counters[0].count(0) + self.counters[len(self.counters) - 1].count(at, times=2)


class GuardedCounter(Counter):
    GUARDED = True


@numba.njit(_nrt=False)
def _count(image, at):
    renew(image)
    return unwrap(image).count(at)


def count(image, at):
    return _count(handle(image.layout, image.memory), at)


def test_compiled_methods_do_to_an_image_what_python_does_to_the_object():
    pair = Pair(Counter)
    image = Image(pair)
    assert [count(image, at) for at in (1, 0, 1)] == [pair.count(at) for at in (1, 0, 1)]
    for counter in pair.counters:
        assert image.array(counter.seen).tolist() == counter.seen.tolist()


@pytest.mark.parametrize("at", [-1, 2])
def test_indices_are_checked_outside_the_core(at):
    with pytest.raises(IndexError):
        count(Image(Pair(Counter)), at)


def test_an_image_with_a_users_rule_is_renewed():
    image = Image(Pair(GuardedCounter))
    assert count(image, 1) == count(image, 1) == Pair(Counter).count(1)
