"""`flash` through the real mpremote and mpy-cross, onto desktop MicroPython."""

import json
import os
import re
import shutil
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

import lexibot
from lexibot.benches.boards import BoardBench
from lexibot.boards import contents, flash, install_plan, mpremote, prompt
from lexibot.boards.firmware import current_build
from lexibot.links.serial import SerialLink
from lexibot.rules.lookup import user_rule
from lexibot.util.threads import at_once
from support.cli import lexibot as command
from support.cli import lexibot_json, refusal
from support.desktop_board import ResettingBoard
from support.posix import raw_pty

OWN_MAIN = b"import time\nwhile True:\n    time.sleep(1)\n"
SMALL = {"rule": "aco", "meanings": 3, "max_rounds": 3}


def run_own_program(board, source=OWN_MAIN):
    (board.home / "main.py").write_bytes(source)
    board.power_cut()


def test_flashed_boards_play_the_virtual_run(new_board):
    new_board(), new_board()
    flashed = lexibot_json("flash")["boards"]
    assert len({board["name"] for board in flashed}) == 2
    assert {board["build"] for board in flashed} == {current_build()}

    played = lexibot.run("lexicon", on="boards", **SMALL)
    assert played.digest == lexibot.run("lexicon", robots=2, **SMALL).digest
    table = command("boards").stdout
    assert table.count("(current)") == table.count("lexicon.aco 3x3") == 2


def test_flashing_again_writes_nothing(board):
    [first] = lexibot.flash()
    before = {path: path.stat().st_mtime_ns for path in board.home.rglob("*")}
    [second] = lexibot.flash()
    assert (first.changed, second.changed, second.name) == (True, False, first.name)
    assert {path: path.stat().st_mtime_ns for path in board.home.rglob("*")} == before


def test_name_rule_program_and_set_up_last_until_cleaned(board):
    Path("drive.py").write_text("\ufeffSPEED = 3\r\n", encoding="utf-8", newline="")
    Path("idle.py").write_text(
        "from lexicore.player import Player\n\nclass Rule(Player):\n  pass\n"
    )
    command("flash", "--name", "ada", "--program", "drive.py", "--rule", "idle.py", "--led", "0")
    installed = board.files()
    assert installed["program.py"] == b"SPEED = 3\n"
    assert user_rule("idle.py").wire_name + ".py" in installed

    (board.home / "lexicore/table.mpy").unlink()
    assert lexibot.flash()[0].changed
    assert board.files().keys() == installed.keys()
    assert json.loads(board.files()["lexibot.json"])["led"] == 0

    assert lexibot.flash(clean=True)[0].name == "ada"
    assert not [path for path in board.files() if path.startswith(("rule_", "program"))]
    assert "led" not in json.loads(board.files()["lexibot.json"])


@pytest.mark.slow
def test_the_radios_modules_come_and_go_with_the_radio(board):
    Path("driver.py").write_text(
        "class Radio:\n"
        "    def __init__(self, settings): pass\n"
        "    def send(self, address, packet): pass\n"
        "    def receive(self, timeout_ms): pass\n"
    )
    (board.home / "user_radio.py").write_text("# mine\n")
    [flashed] = lexibot.flash(radio=lexibot.RadioSetup(driver="driver.py"))
    assert flashed.backed_up == ["user_radio.py"]
    assert not lexibot.flash()[0].changed
    lexibot.flash(clean=True)
    assert [path for path in board.files() if "radio" in path] == ["lexibot.backup/1/user_radio.py"]


def test_restore_puts_a_users_files_back(board):
    (board.home / "program.py").write_text("print('unrelated')\n")
    (board.home / "notes.txt").write_text("mine")
    run_own_program(board)
    before = board.files()
    assert lexibot.flash(name="ada")[0].backed_up == ["main.py", "program.py"]
    assert lexibot.flash(name="bea")[0].backed_up == []

    assert "put back main.py" in command("flash", "--restore").stdout
    after = board.files()
    assert json.loads(after.pop("lexibot.json")) == {"format": 1, "name": "bea"}
    assert after == before
    assert sorted(os.listdir(board.home)) == sorted([*before, "lexibot.json"])  # noqa: PTH208
    assert not lexibot.restore()[0].changed


def test_no_backup_overwrites_another(board):
    for version in (b"# first\n", b"# second\n"):
        run_own_program(board, version)
        lexibot.flash()
    [restored] = lexibot.restore()
    assert board.files()["main.py"] == b"# second\n"
    assert [board.files()[path] for path in restored.backed_up] == [b"# first\n"]


@pytest.mark.slow
def test_restore_keeps_a_file_written_since(board):
    run_own_program(board, b"# first\n")
    lexibot.flash()
    run_own_program(board, b"# second\n")
    lexibot.restore()
    assert {b"# first\n", b"# second\n"} <= set(board.files().values())


@pytest.mark.slow
def test_among_several_a_board_with_its_own_program_needs_all(new_board, monkeypatch):
    monkeypatch.setattr("lexibot.boards.inventory.GREETING_SECONDS", 1.5)
    new_board()
    run_own_program(busy := new_board())
    blank, skipped = lexibot.flash()
    assert blank.changed
    assert "another program" in skipped.skipped
    assert busy.files() == {"main.py": OWN_MAIN}
    assert lexibot.flash(all=True)[1].backed_up == ["main.py"]


def test_names_are_unique(new_board):
    first, second = new_board(), new_board()
    lexibot.flash(first.port, name="ada")
    assert first.port in refusal("flash", "--port", second.port, "--name", "ada")
    shutil.copytree(first.home, second.home, dirs_exist_ok=True)
    kept, renamed = lexibot.flash()
    assert kept.name == "ada" != renamed.name


@pytest.mark.slow
def test_two_flashes_at_once_both_finish(new_board):
    ports = {"ada": new_board().port, "bea": new_board().port}
    at_once(lambda name: command("flash", "--port", ports[name], "--name", name), ports)
    assert [(board.name, board.state) for board in lexibot.list_boards()] == [
        (name, "ready") for name in ports
    ]


def test_flash_waits_a_while_for_a_port_that_is_in_use(board, monkeypatch):
    holder = SerialLink(board.port)
    with monkeypatch.context() as hurried:
        hurried.setattr(flash, "TURN_SECONDS", 0.3)
        with pytest.raises(lexibot.FlashFailed, match="is in use"):
            lexibot.restore()
    threading.Timer(1, holder.close).start()
    assert lexibot.restore()[0].micropython


@pytest.mark.slow
def test_a_board_that_resets_when_its_port_opens_is_flashed_and_found(tmp_path):
    board = ResettingBoard(tmp_path, "bridge", deaf_seconds=1.2)
    try:
        assert lexibot.flash(name="ada")[0].build == current_build()
        with closing(BoardBench(lexibot.Where())) as bench:
            bench.connect(None)
            board.power_cut()
            assert bench.find("ada")
    finally:
        board.unplug()


def test_files_of_another_micropython_or_release_are_replaced(board, monkeypatch):
    sources = contents.firmware_sources()
    with monkeypatch.context() as earlier:
        retired = {**sources, "lexicore/retired/old.py": b"OLD = 1\n"}
        earlier.setattr(contents, "firmware_sources", lambda *_, **__: retired)
        lexibot.flash()
    good = board.files()["lexicore/wire/robot.mpy"]
    (board.home / "lexicore/wire/robot.mpy").write_bytes(b"M\x05" + good[2:])
    (board.home / "lexicore/wire/frames.py").write_text("raise ValueError('hides frames.mpy')\n")
    board.power_cut()

    [flashed] = lexibot.flash()
    assert (flashed.build, flashed.backed_up) == (current_build(), ["lexicore/wire/frames.py"])
    assert board.files()["lexicore/wire/robot.mpy"] == good
    assert not (board.home / "lexicore/retired").exists()


def test_a_file_damaged_on_its_way_replaces_nothing(board, monkeypatch):
    run_own_program(board)
    encode = install_plan.base64.b64encode
    monkeypatch.setattr(install_plan.base64, "b64encode", lambda data: encode(data.swapcase()))
    with pytest.raises(lexibot.FlashFailed, match="damaged on its way"):
        lexibot.flash()
    assert board.files() == {"main.py": OWN_MAIN}


@pytest.mark.slow
def test_firmware_that_does_not_start_is_reported(board, monkeypatch):
    sources = {**contents.firmware_sources(), "main.py": b"1 / 0\n"}
    monkeypatch.setattr(contents, "firmware_sources", lambda *_, **__: sources)
    monkeypatch.setattr(flash, "START_SECONDS", 0.5)
    with pytest.raises(lexibot.FlashFailed, match="does not answer"):
        lexibot.flash()


def test_a_program_that_fails_on_the_board_is_reported(board):
    Path("drive.py").write_text("import no_such_driver\n")
    with pytest.raises(lexibot.FlashFailed, match=r"drive\.py, line 1.*no_such_driver"):
        lexibot.flash(program="drive.py")
    assert "no_such_driver" in lexibot.list_boards()[0].advice


def cut_and_repair(board, other, moment, finished):
    """Unplug a board with its own main.py at one moment of its first flash."""
    board.unplug()
    shutil.rmtree(board.home)
    board.home.mkdir()
    (board.home / "main.py").write_bytes(b"# mine\n")
    board.cut_at = moment
    board.plug_in()
    with pytest.raises(lexibot.FlashFailed, match=f"{board.port}.*unplugged") as failure:
        lexibot.flash([board.port, other.port], name=["cut", "other"])
    assert failure.value.boards[1].build == current_build()
    assert board.files().get("main.py", b"# mine\n") == b"# mine\n"

    board.power_cut()
    lexibot.flash(board.port, name="cut")
    files = board.files()
    assert files.pop("lexibot.backup/1/main.py") == b"# mine\n"
    assert files == finished


def moments_of_a_flash(board):
    """Each file's check and each file's move, and the files at the end."""
    lexibot.flash(board.port, name="cut")
    lines = b"".join(board.scripts).splitlines()
    return [line for line in lines if line.startswith((b"verify(", b"os.rename("))], board.files()


def test_a_flash_cut_short_is_reported_and_repaired(new_board):
    board, other = new_board(), new_board()
    moments, finished = moments_of_a_flash(board)
    cut_and_repair(board, other, moments[-1], finished)


@pytest.mark.slow
def test_a_flash_cut_at_each_file_in_turn(new_board):
    board, other = new_board(), new_board()
    moments, finished = moments_of_a_flash(board)
    checks, moves = moments[: len(finished)], moments[len(finished) :]
    assert len(moves) == len(finished)
    for moment in checks[::10] + moves:  # until the moves, every cut leaves the board as it was
        cut_and_repair(board, other, moment, finished)


def test_a_port_without_micropython_gets_the_steps(monkeypatch):
    monkeypatch.setattr(prompt, "WAKE_SECONDS", 1.0)
    board_end, host_end = raw_pty()
    with pytest.raises(lexibot.FlashFailed, match=r"BOOTSEL.*mpflash flash --serial /dev/"):
        lexibot.flash(os.ttyname(host_end))
    os.close(board_end)
    os.close(host_end)


def test_a_failure_still_prints_every_board_as_json(board):
    done = command("flash", "--port", board.port, "--port", "nowhere", "--json", status=1)
    good, missing = json.loads(done.stdout)["boards"]
    assert good["build"] == current_build()
    assert "there is no port nowhere" in missing["error"]
    assert missing["error"] in done.stderr


def test_secrets_stay_out_of_command_lines_and_output(board, monkeypatch):
    (board.home / "lexibot.json").write_text('{"name": "ada", "password": "hunter2"}')
    commands = []
    watch = mpremote._watch
    monkeypatch.setattr(mpremote, "_watch", lambda words: commands.append(words) or watch(words))
    shown = [lexibot.list_boards(), lexibot.flash(), lexibot.list_boards()]
    assert b"hunter2" in board.files()["lexibot.json"]
    assert commands[0][0] == sys.executable
    assert "hunter2" not in repr([commands, shown])
    lexibot.restore()
    assert b"hunter2" not in board.files()["lexibot.json"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "two words"}, "cannot be a robot's name"),
        ({"name": "x" * 25}, "up to 24"),
        ({"name": ["a", "b"]}, "there are 1"),
        ({"port": ["a", "./a"]}, "given twice"),
        ({"port": "a", "all": True}, "not both"),
        ({"led": -1}, "0 to 99"),
        ({"program": "missing.py"}, "cannot read the program"),
        ({"program": "broken.py"}, "broken.py: line 2: SyntaxError"),
        ({"program": "utf16.py"}, "save it as UTF-8"),
        ({"rule": "broken.py"}, "broken.py"),
    ],
)
def test_bad_input_touches_no_board(board, options, message):
    Path("broken.py").write_text("x = 1\ndef f(:\n")
    Path("utf16.py").write_text("x = 1\n", encoding="utf-16")
    with pytest.raises(lexibot.BadInput, match=message):
        lexibot.flash(**options)
    assert not board.scripts


def test_restore_takes_no_options_of_flashing():
    assert "--name" in refusal("flash", "--restore", "--name", "ada")


def test_without_a_board_flash_says_how_to_prepare_one():
    assert re.search(r"--port.*BOOTSEL", command("flash", status=1).stderr)
