import json
import os
import select
from contextlib import closing
from pathlib import Path

import pytest
from serial.tools.list_ports_common import ListPortInfo

import lexibot
from lexibot.links import ports
from lexibot.links.serial import SerialLink
from support.cli import lexibot_json
from support.posix import raw_pty

CH340 = (0x1A86, 0x7523)


@pytest.fixture
def usb(monkeypatch):
    """Call it to have the system list a port as a USB device."""
    devices = {}
    monkeypatch.delenv("LEXIBOT_PORTS")
    monkeypatch.setattr(ports, "comports", lambda: list(devices.values()))
    monkeypatch.setattr(ports, "DRIVES", ["RPI-RP2"])

    def attach(device, ids, **details):
        devices[device] = info = ListPortInfo(device, skip_link_detection=True)
        info.vid, info.pid = ids
        vars(info).update(details)

    return attach


@pytest.fixture
def stranger():
    """A device that is no board: its port, and a function that says if it was written to."""
    device_end, host_end = raw_pty()
    yield os.ttyname(host_end), lambda: bool(select.select([device_end], [], [], 0)[0])
    os.close(device_end)
    os.close(host_end)


def type_on(board, keys):
    with closing(SerialLink(board.port)) as link:
        link.write(keys)
        link.receive(0.1)


def test_a_board_is_listed_in_each_state(board):
    [blank] = lexibot_json("boards")["boards"]
    assert (blank["port"], blank["state"], blank["current"]) == (board.port, "blank", False)
    assert blank["micropython"].startswith("1.")

    lexibot.flash(name="ada")
    [ready] = lexibot.list_boards()
    assert (ready.state, ready.name, ready.current, ready.tables) == ("ready", "ada", True, None)

    type_on(board, b"\x03")
    [stopped] = lexibot.list_boards()
    assert (stopped.state, stopped.name, stopped.current) == ("stopped", "ada", True)

    config = board.home / "lexibot.json"
    config.write_text(json.dumps({**json.loads(config.read_text()), "build": "earlier"}))
    board.power_cut()
    [outdated] = lexibot.list_boards()
    assert (outdated.build, outdated.current) == ("earlier", False)
    assert "lexibot flash" in outdated.advice

    with closing(SerialLink(board.port)):
        assert "in use" in lexibot.list_boards()[0].advice


def test_a_running_program_is_not_interrupted(board, monkeypatch):
    monkeypatch.setattr("lexibot.boards.inventory.GREETING_SECONDS", 1.0)
    (board.home / "main.py").write_text("import sys\nsys.stdin.buffer.read()\n")
    board.power_cut()
    assert lexibot.list_boards()[0].state == "silent"
    assert board._process.poll() is None


def test_a_run_revives_boards_left_at_either_prompt(new_board):
    friendly, raw = new_board(), new_board()
    lexibot.flash()
    type_on(friendly, b"\x03")
    type_on(raw, b"\x03\x01")
    assert lexibot.run("lexicon", on="boards", rule="aco", meanings=2, max_rounds=1).exchanges


def test_identify_names_what_is_missing(board):
    lexibot.flash(name="ada")
    with pytest.raises(lexibot.LexibotError, match=r"cannot find the robot bea \(found: ada\)"):
        lexibot.identify("bea")
    with pytest.raises(lexibot.LexibotError, match="--led PIN"):
        lexibot.identify("ada")


@pytest.mark.parametrize(
    ("ids", "advice"),
    [
        (CH340, "if it is a robot, use --port"),
        ((0x1A86, 0x55D3), "if it is a robot, use --port"),
        ((0x0403, 0x6010), "if it is a robot, use --port"),
        ((0x303A, 0x1001), "if it is a robot, use --port"),
        ((0x2E8A, 0x000A), "hold BOOTSEL"),
    ],
)
def test_what_may_not_be_micropython_is_never_written_to(usb, stranger, ids, advice):
    port, written = stranger
    usb(port, ids)
    [listed] = lexibot.list_boards()
    assert listed.state == "untouched"
    assert advice in listed.advice
    with pytest.raises(lexibot.LexibotError, match=advice):
        lexibot.flash(all=True)
    with pytest.raises(lexibot.LexibotError, match="no flashed board"):
        lexibot.run("lexicon", on="boards")
    assert not written()


def test_unrelated_ports_are_not_listed(usb):
    usb("modem", (0x1234, 0x5678))
    usb("built-in", (None, None))
    assert lexibot.list_boards() == []


def test_a_microbit_v1_is_refused_by_name_even_on_a_named_port(usb, stranger):
    port, written = stranger
    usb(port, (0x0D28, 0x0204), serial_number="9901000012345678")
    assert "micro:bit v1" in lexibot.list_boards()[0].advice
    with pytest.raises(lexibot.BadInput, match="micro:bit"):
        lexibot.flash(port)
    with pytest.raises(lexibot.BadInput, match="micro:bit"):
        lexibot.run("lexicon", port=[port])
    assert not written()


def test_a_microbit_is_not_even_stopped_for_what_it_cannot_hold(usb, stranger):
    port, written = stranger
    usb(port, (0x0D28, 0x0204), serial_number="9904360012345678")
    assert ports.candidate_ports() == [port]
    with pytest.raises(lexibot.BadInput, match="a micro:bit holds one rule"):
        lexibot.flash(rule=["aco", "urns"])
    assert not written()


def test_another_makers_board_is_known_by_its_manufacturer(usb):
    usb("feather", (0x239A, 0x80F2), manufacturer="MicroPython")
    assert ports.candidate_ports() == ["feather"]


@pytest.mark.parametrize("ids", [(0x303A, 0x80D1), (0x2341, 0x056B), (0x1FFB, 0x2043)])
def test_a_board_with_its_makers_id_is_found(usb, ids):
    usb("robot", ids, manufacturer="Its maker")
    assert ports.candidate_ports() == ["robot"]


def test_on_windows_ports_are_compared_without_being_opened(usb, monkeypatch):
    usb("COM3", CH340)
    with monkeypatch.context() as windows:
        windows.setattr("sys.platform", "win32")
        windows.delattr("os.path.realpath")
        kinds = [port.kind.name for port in ports.named_ports(["com3", "COM4"])]
        names = {ports.true_name(name) for name in ("com12", "COM12", r"\\.\COM12")}
    assert (kinds, names) == (["CH340 bridge", "serial port"], {"COM12"})


def test_a_bridge_is_searched_from_its_flash_until_its_restore(usb, board):
    usb(board.port, CH340, location="1-2")
    usb("printer", CH340, location="1-3")
    assert ports.candidate_ports() == []
    lexibot.flash(board.port)
    assert ports.candidate_ports() == [board.port]
    usb("renamed", CH340, location="1-2")
    assert "renamed" in ports.candidate_ports()
    lexibot.restore(board.port)
    assert ports.candidate_ports() == []


def test_a_pico_in_bootsel_mode_gets_its_last_step(usb):
    Path("RPI-RP2").mkdir()
    Path("RPI-RP2/INFO_UF2.TXT").touch()
    assert lexibot.list_boards()[0].advice.endswith("micropython.org/download to RPI-RP2")
