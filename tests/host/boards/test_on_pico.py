"""Real MicroPython for the RP2040, on the emulator."""

from pathlib import Path

import pytest
import serial

import lexibot
from lexibot.boards import mpremote
from lexibot.boards.firmware import current_build
from lexicore.wire import messages as m
from support.cli import lexibot as command
from support.cli import lexibot_json

pytestmark = pytest.mark.pico

GAMES = [
    ("lexicon", {"robots": 2, "meanings": 3, "max_rounds": 5}),
    ("lexicon", {"robots": 2, "meanings": 4, "max_rounds": 3, "rule": "aco"}),
    ("lexicon", {"robots": 2, "meanings": 4, "max_rounds": 3, "rule": "incremental"}),
    ("oneway", {"states": 4, "trials": 5, "max_steps": 10}),
    ("oneway", {"states": 4, "trials": 5, "max_steps": 10, "rule": "q", "sender_cooling": 3}),
]
FILL = """
import os
block = bytes(4080)
with open("filler", "wb") as file:
    for _ in range(os.statvfs("/")[3] - 2):
        file.write(block)
try:
    for crumb in range(100):  # littlefs reports less free space than it has
        with open(f"crumb{crumb}", "wb") as file:
            file.write(block)
except OSError:
    pass
"""


def plays_the_virtual_run(ports, game, settings):
    played = lexibot.run(game, port=ports, **settings)
    return played.digest == lexibot.run(game, **settings).digest


def test_from_blank_boards_to_both_games_and_back(blank_pico):
    first, second = blank_pico(), blank_pico()
    ports = [first.port, second.port]
    both = ("--port", first.port, "--port", second.port)
    Path("main.py").write_text("import time\nwhile True:\n    time.sleep(1)\n")
    first.mpremote("cp", "main.py", ":", "+", "reset")

    flashed = lexibot_json("flash", *both)["boards"]
    assert [board["backed_up"] for board in flashed] == [["main.py"], []]
    assert flashed[0]["name"] != flashed[1]["name"]
    for game, settings in GAMES:
        assert plays_the_virtual_run(ports, game, settings), settings

    again = lexibot_json("flash", *both)["boards"]
    assert [(b["name"], b["changed"]) for b in again] == [(b["name"], False) for b in flashed]

    second.power_cut()
    listed = lexibot_json("boards", *both)["boards"][1]
    assert (listed["kind"], listed["current"]) == ("Raspberry Pi Pico with RP2040", True)
    assert listed["tables"] == {"game": "oneway", "rule": "oneway.q", "rows": 4, "columns": 4}

    command("flash", "--restore", "--port", first.port)
    assert first.mpremote("cat", "main.py") == Path("main.py").read_text()


def test_ctrl_c_and_mpremote_stop_the_firmware_and_a_run_revives_it(flashed_pico):
    first, second = flashed_pico(), flashed_pico()
    lexibot.flash(second.port, name="other")
    assert "lexibot.json" in first.mpremote("ls")
    with serial.Serial(second.port, timeout=60) as port:
        port.write(b"\x03")
        assert b"KeyboardInterrupt" in port.read_until(b">>> ")
        port.write(b"\x01")  # where a killed mpremote leaves a board
        assert port.read_until(b"raw REPL").endswith(b"raw REPL")
    assert plays_the_virtual_run([first.port, second.port], *GAMES[0])


def test_a_power_cut_in_mid_flash_and_files_of_another_micropython(flashed_pico, monkeypatch):
    pico = flashed_pico()
    pico.mpremote(
        "exec",
        "for name in 'wire/robot', 'table', 'state':\n"
        "    with open(f'lexicore/{name}.mpy', 'r+b') as file: file.write(b'M\\x05')\n"
        "with open('lexicore/wire/line.py', 'w') as file: file.write('1 / 0')",
    )
    with monkeypatch.context() as cut:
        scripts = mpremote._scripts
        reset = "import machine; machine.reset()\n"
        cut.setattr(mpremote, "SILENCE_SECONDS", 10.0)
        cut.setattr(mpremote, "_scripts", lambda calls: scripts(with_reset(calls, reset)))
        with pytest.raises(lexibot.FlashFailed, match="reset or unplugged"):
            lexibot.flash(pico.port)
    [repaired] = lexibot.flash(pico.port)
    assert (repaired.name, repaired.build) == ("pico", current_build())


def with_reset(calls, reset):
    """Put it before the move of the last module, when the firmware is at its most incomplete."""
    return [reset if "os.rename" in call and "table.mpy" in call else call for call in calls]


def test_a_full_filesystem_harms_neither_firmware_nor_tables(flashed_pico):
    full, other = flashed_pico(), flashed_pico()
    ports = [full.port, other.port]
    lexibot.flash(other.port, name="other")
    lexibot.run("lexicon", port=ports, meanings=2, max_rounds=1, rule="aco")
    full.mpremote("exec", FILL)

    Path("large.py").write_text("# padding\n" * 2000)
    with pytest.raises(lexibot.FlashFailed, match="filesystem is full"):
        lexibot.flash(full.port, program="large.py")
    # The robot says that it cannot save, and the run finishes.
    run = lexibot.run("lexicon", port=ports, meanings=2, signals=64, max_rounds=1, rule="aco")
    assert "unsaved" in command("export", run.log, "--what", "faults").stdout
    [board] = lexibot.list_boards(full.port)
    assert (board.state, board.current, board.tables["columns"]) == ("ready", True, 2)


def test_the_largest_table_fits_where_80_kb_are_free(flashed_pico):
    tight, other = flashed_pico(), flashed_pico()
    lexibot.flash(other.port, name="other")
    Path("boot.py").write_text("import gc\ngc.collect()\nused = bytearray(gc.mem_free() - 81920)\n")
    tight.mpremote("cp", "boot.py", ":")
    settings = {"robots": 2, "meanings": 64, "max_rounds": 1}
    assert plays_the_virtual_run([tight.port, other.port], "lexicon", settings)
    assert lexibot.list_boards(tight.port)[0].tables["rows"] == 64


def test_the_led_blinks_without_blocking_and_shows_successes_without_allocating(
    flashed_pico, monkeypatch
):
    pico = flashed_pico()
    assert "is blinking" in command("boards", "--port", pico.port, "--identify", "pico").stdout
    monkeypatch.setattr("lexibot.boards.build.joined", lambda modules, _: modules)  # keeps names
    lexibot.flash(pico.port)
    script = """
import micropython, time
from machine import mem32
from lexiboard.board import BoardRobot
board = BoardRobot()
def lit():
    return mem32[0xD0000010] >> 25 & 1  # GPIO_OUT: the emulator's pins do not read back
def changes(ms):
    levels = [0]
    for _ in range(ms // 10):
        levels.append(lit())
        time.sleep_ms(10)
    return sum(a != b for a, b in zip(levels, levels[1:]))
micropython.heap_lock()
board.succeeded()
micropython.heap_unlock()
print(changes(200))
board.respond(%d)
print(changes(6000), lit())
"""
    assert pico.mpremote("exec", script % m.BLINK).split() == ["2", "40", "0"]
