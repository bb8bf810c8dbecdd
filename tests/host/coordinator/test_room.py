"""Emulated Picos in one room learn by real tones alone."""

from itertools import pairwise

import numpy as np
import pytest

import lexibot
from support.worlds import EXAMPLES, fault_kinds
from tools.pico import EmulatedPico, Room

pytestmark = pytest.mark.pico

QUARTER_LOST = 2.5  # the room's noise


@pytest.fixture(scope="module")
def images(flashed_image, tmp_path_factory):
    """The flash memory of three robots with examples/tones.py."""
    folder = tmp_path_factory.mktemp("tones")
    names = ["ada", "bob", "cy"]
    with EmulatedPico(flashed_image) as pico, pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXIBOT_PORTS", "")
        patch.setenv("XDG_DATA_HOME", str(folder))
        for name in names:
            lexibot.flash(pico.port, name=name, program=EXAMPLES / "tones.py")
            pico.snapshot(folder / name)
    return [folder / name for name in names]


def test_three_robots_agree_in_a_room_that_loses_a_quarter_of_their_tones(images):
    with Room(images, noise=QUARTER_LOST) as room:
        room.wait_for_robots()
        run = lexibot.run("lexicon", meanings=4, medium="physical", port=room.ports)
        tones = room.tones()
    rows = lexibot.load(run).exchanges
    assert run.solved
    assert 0.1 < np.mean(rows["heard"] != rows["signal"]) < 0.45
    assert [tone.board for tone in tones] == list(rows["speaker"])
    assert all(earlier.end < later.start for earlier, later in pairwise(tones))
    assert lexibot.verify(run).digest == run.digest


def test_without_microphones_they_learn_nothing(images):
    with Room(images, noise=QUARTER_LOST, microphones=False) as room:
        room.wait_for_robots()
        settings = lexibot.Lexicon(meanings=4, medium="physical", max_rounds=1, patience=1)
        run = lexibot.run(settings, port=room.ports)
    assert (run.solved, run.understood) == (False, 0)
    assert run.efficiency <= 1 / 4


@pytest.mark.parametrize("victim", [0, 1], ids=["sender", "receiver"])
def test_a_receiver_is_guided_by_tones_through_a_power_cut(images, victim):
    class Cutter(lexibot.Watcher):
        def round_ended(self, played):
            if played.round == 1 and victim == 0:
                room.picos[0].power_cut_in_next_tone()
            elif played.round == 1:
                room.picos[1].power_cut()

    with Room(images[:2], noise=1) as room:
        room.wait_for_robots()
        settings = lexibot.Oneway(states=3, trials=8, medium="physical")
        run = lexibot.run(settings, port=room.ports, watcher=Cutter())
        assert room.sounding() == []
    rows = lexibot.load(run).exchanges
    assert (run.solved, run.goals) == (True, 8)
    assert "reboot" in fault_kinds(run.log)
    assert (rows["heard"] != rows["signal"]).sum() <= 1
    assert lexibot.verify(run).digest == run.digest
