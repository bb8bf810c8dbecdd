"""The generator, and choices that must favour no index."""

from array import array
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexibot.games.lexicon import independent_acts
from lexicore.fixed import NONE
from lexicore.games.schedule import Schedule, round_robin
from lexicore.generator import Generator
from lexicore.table import Table


def seeded(seed, stream=0):
    generator = Generator()
    generator.seed(seed, stream)
    return generator


def test_generator_is_sfc16():
    a, b, c, counter = np.array([[0x5678], [0x1234], [7], [1]], np.uint16)
    outputs = []
    for _ in range(1012):
        result = a + b + counter
        a, b, c, counter = b ^ (b >> 5), c + (c << 3), (c << 6 | c >> 10) + result, counter + 1
        outputs.append(result.item())
    generator = seeded(0x12345678, 7)
    assert [generator.bits() for _ in range(1000)] == outputs[12:]


@pytest.mark.parametrize("neighbours", [lambda k: seeded(k), lambda k: seeded(5, k)])
def test_neighbouring_seeds_and_streams_are_unrelated(neighbours):
    firsts = np.array([neighbours(k).bits() for k in range(4000)])
    assert abs(np.corrcoef(firsts[:-1], firsts[1:])[0, 1]) < 0.05
    assert np.bitwise_count(firsts[:-1] ^ firsts[1:]).mean() == pytest.approx(8, abs=0.1)


def test_every_order_of_topics_is_as_likely():
    generator, values = seeded(1), array("h", [0] * 4)
    orders = Counter(generator.permute(values) or tuple(values) for _ in range(12_000))
    assert len(orders) == 24
    assert all(420 < count < 580 for count in orders.values())


@given(st.lists(st.sampled_from([0, 1, 500, 32766, 32767]), min_size=1, max_size=64))
def test_the_sole_best_entry_of_a_row_or_column(line):
    expected = line.index(max(line)) if line.count(max(line)) == 1 else NONE
    wide, tall = Table(2, len(line)), Table(len(line), 2)
    for place, value in enumerate(line):
        wide.put(1, place, value)
        tall.put(place, 1, value)
    assert wide.sole_best_in_row(1) == tall.sole_best_in_column(1) == expected


@pytest.mark.parametrize("size", [5, 64])
def test_ties_are_broken_evenly(size):
    table, generator = Table(1, size), seeded(2)
    for place in (0, 2, size - 1):
        table.put(0, place, 900)
    choices = Counter(table.best_in_row(0, generator) for _ in range(3000))
    assert choices.keys() == {0, 2, size - 1}
    assert all(900 < count < 1100 for count in choices.values())


@pytest.mark.parametrize("robots", [2, 3, 5, 10, 31])
def test_a_round_plays_every_pair_once_in_full_waves(robots):
    schedule = Schedule(robots, round_robin(robots), 0)
    schedule.generator.seed(3, 0)
    schedule.draw()
    pairs = zip(schedule.speakers, schedule.listeners, strict=True)
    assert sorted(tuple(sorted(pair)) for pair in pairs) == list(combinations(range(robots), 2))
    assert {len(wave) for wave in independent_acts(schedule)} == {robots // 2}
