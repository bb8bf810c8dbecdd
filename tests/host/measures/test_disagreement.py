import random
import re

from lexibot.measures.disagreement import disagreements
from lexibot.measures.language import dictionary

PETS = ["cat", "dog"]


def said(says, understands=None, names=400):
    robots = [f"r{place}" for place in range(len(says))]
    return disagreements(says, understands or [[0, 1, -1]] * len(says), PETS, robots, names)


def test_an_even_split_has_no_commonest_signal():
    cat, dog = dictionary([[0, 1]] * 5 + [[2, 1]] * 4 + [[2, -1]])
    assert (cat.commonest, cat.worded) == (-1, "split")
    assert cat.support == "5 of 10 robots for each of signals 0 and 2"
    assert (dog.worded, dog.support) == ("signal 1", "9 of 10 robots")


def test_agreement_is_not_indecision():
    assert said([[0, 1]] * 3) == []
    assert said([[-1, -1]] * 3) == ["Every robot is undecided about every meaning."]
    assert said([[0, -1]] * 2) == ["For dog: r0 and r1 are undecided."]


def test_a_lone_dissenter_and_its_homonym_are_named_in_any_team():
    assert said([[0, 1]] * 999 + [[1, 1]]) == [
        "For cat: 999 robots send signal 0; r999 alone sends signal 1.",
        "Signal 1 is a homonym: r999 sends it for cat and dog.",
    ]


def test_a_large_camps_deed_comes_before_its_names():
    [sentence] = said([[0, 1]] * 20 + [[2, 1]] * 13)
    assert sentence.startswith("For cat: 20 robots send signal 0; 13 robots send signal 2 (r20, ")
    assert sentence.endswith(" r31 and r32).")


def test_robots_that_send_alike_may_listen_differently():
    assert said([[0, 1]] * 3, [[0, 1], [1, 1], [0, -1]]) == [
        "For cat: all send signal 0, but r1 takes it for dog.",
        "For dog: all send signal 1, but r2 is undecided on hearing it.",
    ]


def test_a_large_team_is_counted_whole_in_few_words():
    chance = random.Random(0)
    says = [[chance.randrange(30), 30] for _ in range(1000)]
    [sentence] = said(says, [[1] * 31] * 1000, names=100)
    named = re.findall(r"\br\d+", sentence)
    assert 0 < len(named) <= 100
    uncounted = re.findall(r"\br\d+", re.sub(r"\(.*?\)", "", sentence))
    assert len(uncounted) + sum(map(int, re.findall(r"(\d+) robots", sentence))) == 1000
