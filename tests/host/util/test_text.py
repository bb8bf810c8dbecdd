from lexibot.util.text import aligned, some


def test_a_table_is_aligned_to_either_side():
    rows = [["", "ada"], ["ball", "1"]]
    assert aligned(rows) == ["      ada", "ball  1"]
    assert aligned(rows, str.rjust) == ["      ada", "ball    1"]


def test_a_long_list_is_cut_and_counted():
    assert some(["a", "b", "c"]) == "a, b, c"
    assert some(["a", "b", "c"], 2) == "a, b and 1 more"
