"""The simulator against figures that it did not produce: a reference, the paper, and floats."""

import numpy as np
import pytest

import lexibot
from lexibot.papers.oneway import COOLINGS, PUBLISHED
from support import floating_point

# Standard errors. Chance alone fails one of this file's 200 comparisons about once in 50 tries.
Z = 3.9
RUNS = 1000  # a cell, here as in the reference and the paper

SETTINGS = {
    "aco 0.3": {"rule": "aco", "rho": 0.3},
    "aco 0.7": {"rule": "aco", "rho": 0.7},
    "incremental": {"rule": "incremental", "delta": 0.3},
    "beta 0": {"rule": "incremental", "delta": 0.3, "beta": 0},
    "clipped": {"rule": "incremental", "delta": 0.1, "normalise": "clip"},
}
# From an independent simulation in floating point, rounded down to 15 bits for "aco 0.3".
# By robots, for 2x2 to 7x7: the solved share in whole %, and the solved runs' median solved_at.
REFERENCE = {
    ("aco 0.3", 5): ([100, 100, 100, 99, 98, 99], [19, 58, 118, 198, 304, 444]),
    ("aco 0.3", 10): ([100, 99, 99, 99, 99, 98], [69, 185, 380, 675, 1218, 1895]),
    ("aco 0.7", 5): ([98, 98, 98, 96, 97, 95], [35, 95, 178, 279, 412, 560]),
    # Its 501 at 4x4 is a figure that floats do not give either: that cell has its own test.
    ("aco 0.7", 10): ([96, 94, 91, 89, 88, 84], [128, 312, None, 809, 1170, 1602]),
    ("incremental", 5): ([87, 76, 61, 47, 38, 33], [18, 71, 180, 384, 669, 1084]),
    ("incremental", 10): ([44, 25, 10, 3, 2, 0], [88, 292, 530, None, None, None]),
    ("beta 0", 5): ([24, 6, 1, 0, 0, 0], [12, None, None, None, None, None]),
    ("clipped", 5): ([100] * 6, [46, 126, 245, 426, 733, 1518]),
    ("clipped", 10): ([100] * 6, [147, 359, 677, 1275, 2504, 6598]),
}


def within_chance(solved, share, runs=RUNS, rounding=0.0):
    """Whether these runs, and `runs` others with this share solved, could have one rate."""
    pooled = (solved.sum() + share * runs) / (len(solved) + runs)
    error = np.sqrt(pooled * (1 - pooled) * (1 / len(solved) + 1 / runs))
    return abs(solved.mean() - share) <= Z * error + rounding


def share_a_median(runs, median, others):
    """Whether half of the solved runs lie on each side of the median of that many others."""
    times = runs["solved_at"][runs["solved"]]
    margin = Z * 0.5 * np.sqrt(1 / len(times) + 1 / others)
    return max((times < median).mean(), (times > median).mean()) <= 0.5 + margin


def lexicon(robots, size, runs=RUNS, **settings):
    return lexibot.simulate("lexicon", runs, jobs=1, robots=robots, meanings=size, **settings)


def oneway(runs, sender, receiver, then_greedy):
    settings = {"sender_cooling": sender, "receiver_cooling": receiver, "then_greedy": then_greedy}
    return lexibot.simulate("oneway", runs, jobs=1, rule="q", **settings)


def reference_cells():
    for (name, robots), (shares, medians) in REFERENCE.items():
        for size, share, median in zip(range(2, 8), shares, medians, strict=True):
            quick = size == 4 and name.startswith("aco")
            marks = () if quick else pytest.mark.slow
            yield pytest.param(name, robots, size, share / 100, median, marks=marks)


@pytest.mark.parametrize(("name", "robots", "size", "share", "median"), list(reference_cells()))
def test_lexicon_agrees_with_the_reference(name, robots, size, share, median):
    runs = lexicon(robots, size, **SETTINGS[name])
    if (name, robots, size) == ("clipped", 10, 7):
        # The reference's 100% rests on the floats' own rounding errors, which break ties.
        rule = floating_point.clipped_in_15_bits
        share = (floating_point.lexicon(RUNS, robots, size, rule, 0.1) >= 0).mean()
    assert within_chance(runs["solved"], share, rounding=0.005), runs.success_rate
    if median:
        assert share_a_median(runs, median, share * RUNS), runs.median_solved_at


@pytest.mark.slow
def test_the_time_to_agree_at_high_rho_is_that_of_floats():
    floats = floating_point.lexicon(4000, 10, 4, floating_point.aco, 0.7)
    times = floats[floats >= 0]
    assert share_a_median(lexicon(10, 4, 4000, **SETTINGS["aco 0.7"]), np.median(times), len(times))


@pytest.mark.parametrize(
    ("table", "sender", "receiver"),
    [(0, "greedy", "greedy"), (0, 200, "greedy"), (0, "greedy", 200), (1, "greedy", 200)],
)
def test_oneway_agrees_with_the_cells_that_tell_the_choices_apart(table, sender, receiver):
    runs = oneway(200, sender, receiver, bool(table))
    published = PUBLISHED[table, COOLINGS.index(sender), COOLINGS.index(receiver)]
    assert within_chance(runs["solved"], published / 100), runs.success_rate
    assert not runs["capped"].any()


@pytest.mark.slow
def test_oneway_agrees_with_both_tables():
    """The full tables are to be 2.3 points away on average; fewer runs add their own noise."""
    runs = 200
    found = lexibot.reproduce("oneway", runs, jobs=1).summary()
    ours = np.array(found["tables"])
    middle = (ours + PUBLISHED) / 2
    noise = np.sqrt(middle * (100 - middle) * (1 / runs - 1 / RUNS))
    distance = np.abs(ours - PUBLISHED)
    assert distance.mean() <= np.hypot(2.3, np.sqrt(2 / np.pi) * noise).mean()
    assert (distance <= np.hypot(10, Z * noise)).all()


@pytest.mark.slow
def test_rounding_the_q_update_does_not_free_stuck_pairs():
    """Table 2's most sensitive cell, which rounding to the nearest lifts by 8 points."""
    floats = floating_point.oneway(RUNS, 800, "greedy", then_greedy=True)
    assert within_chance(oneway(RUNS, 800, "greedy", True)["solved"], floats.mean())


@pytest.mark.slow
def test_rounding_down_frees_stuck_teams_at_low_rho():
    floats = floating_point.lexicon(RUNS, 10, 7, floating_point.aco, 0.3) >= 0
    assert within_chance(floats, 0.86, rounding=0.005)  # the reference, not rounded
    assert lexicon(10, 7, **SETTINGS["aco 0.3"]).success_rate > floats.mean() + 0.08


@pytest.mark.slow
def test_clipped_entries_match_floats_where_floats_are_exact():
    """Sums of 0.1 tie in fixed point and not in floats; sums of 1/8 tie in both."""
    floats = floating_point.lexicon(RUNS, 10, 7, floating_point.incremental, 0.125, -1, False) >= 0
    ours = lexicon(10, 7, rule="incremental", delta=0.125, normalise="clip")
    assert within_chance(ours["solved"], floats.mean())
