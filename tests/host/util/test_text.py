import pytest

from lexibot.util.text import aligned, shortened, some


def test_a_table_is_aligned_to_either_side():
    rows = [["", "ada"], ["ball", "1"]]
    assert aligned(rows) == ["      ada", "ball  1"]
    assert aligned(rows, str.rjust) == ["      ada", "ball    1"]


def test_a_long_list_is_cut_and_counted():
    assert some(["a", "b", "c"]) == "a, b, c"
    assert some(["a", "b", "c"], 2) == "a, b and 1 more"


@pytest.mark.parametrize(
    "names",
    [
        [f"laboratory-robot-number-{n}" for n in range(12)],
        [f"the small robot {n} beside the window" for n in range(12)],
        [f"second floor, room {a}, by the door, robot {b}" for a in "AB" for b in "12"],
        ["a" * length for length in range(14, 30)],
    ],
)
def test_long_names_stay_apart(names):
    short = shortened(["cat", *names], 16)
    assert short[0] == "cat"
    assert len(set(short)) == len(short)
    assert max(map(len, short)) == 16
