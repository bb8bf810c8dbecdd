from pathlib import Path

import msgspec
import pytest

import lexibot
from lexibot.boards import mpremote
from lexibot.links.families import FAMILIES
from lexibot.util.micropython import find_micropython

WIFI = lexibot.RadioSetup(wifi="lab", password="")
ESP_NOW = lexibot.RadioSetup(espnow=True)


def test_the_manual_gives_each_familys_oldest_micropython():
    manual = (Path(__file__).parents[3] / "docs/boards.md").read_text(encoding="utf-8")
    for name, _, oldest in FAMILIES:
        versions = (oldest.get(connector) for connector in ("a cable", "Wi-Fi", "ESP-NOW"))
        cells = ["{}.{}".format(*version) if version else "no" for version in versions]
        assert f"| {' | '.join([name, *cells])} |" in manual


@pytest.mark.parametrize(
    ("machine", "version", "radio", "objection"),
    [
        ("Raspberry Pi Pico with RP2040", (1, 19, 1), None, "1.19.1 is too old.* 1.20 or later"),
        ("Generic ESP32 module with ESP32", (1, 20, 0), ESP_NOW, "ESP-NOW .* 1.21 or later"),
        ("Raspberry Pi Pico W with RP2040", (1, 20, 0), WIFI, "Wi-Fi .* 1.21 or later"),
        ("A module with ESP32-C6", (1, 23, 0), None, "1.24 or later"),
        ("Raspberry Pi Pico2 with RP2350", (1, 26, 0), ESP_NOW, "has no ESP-NOW"),
    ],
)
def test_a_board_that_cannot_do_it_is_left_as_it_was(
    board, monkeypatch, machine, version, radio, objection
):
    survey = mpremote.survey

    def posing(*arguments, **options):
        found = survey(*arguments, **options)
        return msgspec.structs.replace(found, machine=machine, version=version)

    monkeypatch.setattr(mpremote, "survey", posing)
    with pytest.raises(lexibot.FlashFailed, match=objection):
        lexibot.flash(radio=radio)
    assert board.files() == {}


@pytest.mark.posix
def test_a_desktop_micropython_without_binary_streams_is_refused(monkeypatch):
    as_old = "sys.implementation = type('', (), dict(name='micropython', version=(1, 20, 0)))"
    Path("old").write_text(f'#!/bin/sh\nexec python3 -c "import sys; {as_old}; $2"\n')
    Path("old").chmod(0o755)
    monkeypatch.setenv("LEXIBOT_MICROPYTHON", "./old")
    with pytest.raises(lexibot.LexibotError, match=r"not MicroPython 1\.21 or later"):
        find_micropython.__wrapped__()
