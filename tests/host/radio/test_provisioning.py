import json
import os
import subprocess
from pathlib import Path

import pytest

import lexibot
from lexibot.benches.processes import write_firmware
from lexibot.boards.radio_setup import read_password
from lexibot.radio.keys import enlist, load_team, team_path
from support.cli import COMMAND, lexibot_json, refusal
from support.cli import lexibot as command
from support.radio import PASSWORD, STAND_INS, virtual


def with_stand_ins(board, port):
    write_firmware(board.home, {**STAND_INS, "port": b"%d" % port})
    return board


def radio_of(board):
    return json.loads((board.home / "lexibot.json").read_text())["radio"]


@pytest.mark.slow
def test_boards_flashed_for_espnow_play_through_their_gateway(new_board, room):
    gateway, *robots = (with_stand_ins(new_board(room.folder), port) for port in room.ports[:3])
    command("flash", "--port", gateway.port, "--espnow", "--gateway")
    command("flash", *(f"--port={robot.port}" for robot in robots), "--espnow", "--team=red")
    assert "key" not in radio_of(gateway)
    assert [radio_of(robot)["key"] for robot in robots] == [load_team("red").key] * 2
    run = lexibot_json("run", "lexicon", "--on=radio", "--team=red", "--gateway", gateway.port)
    assert run["digest"] == virtual(robots=2)[0]


def test_a_board_without_the_radio_says_so_and_shows_no_secret(board):
    keyboard, terminal = os.openpty()
    arguments = [*COMMAND, "flash", "--port", board.port, "--wifi", "lab", "--json"]
    with subprocess.Popen(
        arguments, stdin=terminal, stdout=terminal, stderr=terminal, start_new_session=True
    ) as process:
        os.close(terminal)
        screen = b""
        while b"Password of lab" not in screen:
            screen += os.read(keyboard, 4096)
        os.write(keyboard, PASSWORD.encode() + b"\n")
        while b"--clean" not in screen:
            screen += os.read(keyboard, 4096)
    os.close(keyboard)
    assert process.returncode == 1
    assert b"its radio does not start (ImportError" in screen
    assert radio_of(board)["password"] == PASSWORD
    assert PASSWORD.encode() not in screen
    assert load_team(None).key.encode() not in screen


@pytest.mark.slow
def test_a_users_radio_and_a_game_are_installed(board):
    Path("mine.py").write_text(
        "import time\nclass Radio:\n    def __init__(self, settings):\n"
        "        open('channel', 'w').write(str(settings['channel']))\n"
        "    def send(self, address, packet):\n        open('sent', 'wb').close()\n"
        "    def receive(self, timeout_ms):\n        time.sleep_ms(timeout_ms)\n"
    )
    options = ["--radio-driver=mine.py", "--hostless", "--meanings=cat,dog", "--hostless-rule=aco"]
    command("flash", "--port", board.port, *options)
    game = radio_of(board)["hostless"]
    assert (game["rule"], game["names"], game["signals"]) == ("lexicon.aco", ["cat", "dog"], 2)
    assert (board.home / "sent").exists()
    assert lexibot.list_boards()[0].radio == "mine.py, channel 1, team default, hostless"


def test_a_key_is_made_once_and_kept_private(tmp_path):
    key = enlist(None, "udp")
    assert enlist("Default", "gateway") == key != enlist("red", "udp")
    assert load_team(None).link == "gateway"
    if os.name == "posix":  # on Windows the folder is private
        assert team_path(None).stat().st_mode & 0o777 == 0o600
    assert team_path(None).is_relative_to(tmp_path)
    assert key not in repr(load_team(None))
    assert PASSWORD not in repr(lexibot.RadioSetup(wifi="lab", password=PASSWORD))


def test_a_damaged_key_is_neither_quoted_nor_replaced():
    key = enlist(None, "udp")
    damaged = team_path(None).read_text().replace('"udp"', f'"{key}"')
    team_path(None).write_text(damaged)
    with pytest.raises(lexibot.BadInput, match="is damaged") as refused:
        enlist(None, "udp")
    assert key not in str(refused.value)
    assert team_path(None).read_text() == damaged


@pytest.mark.parametrize("text", ["{}", "{}\n", "\ufeff{}\r\n\r\n"])
def test_a_password_file_may_be_saved_in_any_usual_way(text):
    Path("password").write_bytes(text.format(" spaces count ").encode())
    assert read_password("password") == " spaces count "


def test_the_password_may_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("LEXIBOT_WIFI_PASSWORD", PASSWORD)
    assert lexibot.RadioSetup(wifi="lab").prepare()[0]["password"] == PASSWORD


@pytest.mark.parametrize(
    ("setup", "advice"),
    [
        ({"gateway": True}, "choose one radio"),
        ({"wifi": "lab", "espnow": True}, "choose one radio"),
        ({"wifi": "lab"}, "--password-file"),
        ({"wifi": "lab", "password": "short"}, "8 to 64"),
        ({"wifi": "lab", "gateway": True}, "go with --espnow"),
        ({"espnow": True, "channel": 12}, "1 to 11"),
        ({"espnow": True, "team": "../up"}, "team's name"),
        ({"espnow": True, "hostless": lexibot.Lexicon(noise=0.1)}, "noise needs a host"),
        ({"espnow": True, "hostless": lexibot.Lexicon(newcomers=1)}, "newcomers needs a host"),
    ],
)
def test_a_set_up_that_cannot_work_is_refused_before_a_key_is_made(setup, advice, monkeypatch):
    monkeypatch.delenv("LEXIBOT_WIFI_PASSWORD", raising=False)
    with pytest.raises(lexibot.BadInput, match=advice):
        lexibot.RadioSetup(**setup).prepare()
    assert not team_path(None).exists()


def test_a_password_given_in_place_of_its_file_is_not_echoed():
    assert PASSWORD not in refusal("flash", "--wifi=lab", "--password-file", PASSWORD)


def test_a_radio_that_fails_later_is_reported_and_the_cable_still_answers(room):
    Path("mine.py").write_text(
        "class Radio:\n    def __init__(self, settings):\n        pass\n"
        "    def receive(self, timeout_ms):\n        raise ValueError('jammed')\n"
    )
    robot = room.add("ant", wifi=None, password=None, driver="mine.py")
    [board] = lexibot.list_boards(robot.port)
    assert (board.state, board.advice) == ("ready", "the radio of ant: ValueError: jammed")
