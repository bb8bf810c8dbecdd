"""The heap that the firmware holds at 16x16, on the emulated Pico, as the benchmark measures it."""

import pytest

pytestmark = [pytest.mark.pico, pytest.mark.filterwarnings("error::lexibot.Notice")]
bench = pytest.importorskip("tools.bench.pico", exc_type=ImportError)


def test_a_cabled_robot_holds_at_most_32_kb(uf2):
    held = bench.heap_bytes(uf2)
    print("bytes held:", held)
    assert 16 * 16 * 2 < held <= 32 * 1024


def test_a_hostless_robot_holds_at_most_44_kb(uf2):
    held = bench.hostless_heap_bytes(uf2)
    print("bytes held:", held)
    assert 16 * 16 * 2 < held <= 44 * 1024
