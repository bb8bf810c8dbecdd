import sys
from pathlib import Path

import mpy_cross
import pytest

import lexibot
from lexibot.boards.build import NATIVE, VIPER, compiled
from lexibot.boards.constants import folded
from lexibot.boards.firmware import firmware_sources, without
from lexibot.boards.joining import HOME_PATH
from lexibot.util import cross_compiler


def mpy(version, sub_version, architecture):
    return version | sub_version << 8 | architecture << 10


@pytest.mark.parametrize("architecture", [4, 7, 10, 11], ids=["rp2040", "rp2350", "esp32", "c3"])
def test_the_hot_modules_become_machine_code(architecture):
    files = compiled(folded(firmware_sources()), mpy(6, 3, architecture))
    assert [path for path in files if path.endswith(".py")] == ["main.py"]
    native = {path: code[2] >> 2 & 15 for path, code in files.items() if code[0] == ord("M")}
    # The decoder of lines moves whole into the joined module.
    hot = {HOME_PATH, *VIPER, *NATIVE} - {"lexicore/wire/line.py"}
    expected = {path.replace(".py", ".mpy"): architecture for path in hot}
    assert {path: n for path, n in native.items() if n} == expected


def test_the_methods_chosen_for_machine_code_exist():
    sources = firmware_sources()
    for path, methods in NATIVE.items():
        assert all(f"    def {method}(".encode() in sources[path] for method in methods), path


@pytest.mark.parametrize("board", [mpy(6, 1, 4), mpy(6, 3, 0), mpy(6, 3, 15)])
def test_a_board_that_takes_no_machine_code_of_ours_gets_bytecode(board):
    files = compiled(folded(firmware_sources()), board)
    assert {files[path][:3] for path in files if path.endswith(".mpy")} == {b"M\x06\x00"}


@pytest.mark.parametrize("board", [0, mpy(5, 0, 4), mpy(7, 0, 4)])
def test_a_board_with_another_mpy_version_gets_source(board):
    assert compiled(firmware_sources(), board).keys() == firmware_sources().keys()


def test_constants_are_folded_and_their_imports_dropped():
    sources = {
        "core/values.py": b"TEXT = 't'\nLOW = const(-1)\nHIGH = const(2)\ndef other(): pass",
        "core/a.py": b"from core.values import LOW, other\nprint(LOW, x.LOW, other)",
        "core/b.py": b"from core import values as v\nprint(v.HIGH, v.TEXT)",
        "core/c.py": b"from core import values\nprint(values.HIGH, values.other)",
    }
    result = folded(sources)
    assert result["core/a.py"] == b"from core.values import other\nprint(-1, x.LOW, other)"
    assert result["core/b.py"] == b"print(2, 't')"
    assert result["core/c.py"] == b"from core import values\nprint(2, values.other)"
    assert b"HIGH = const(2)" in result["core/values.py"]


def test_folding_makes_no_tuple_of_a_double_assignment():
    source = b"from core.values import N\na, b = b, f(N)"
    result = folded({"core/values.py": b"N = const(1)", "core/a.py": source})
    assert result["core/a.py"] == b"a, b = b, f(1)"


def test_folders_say_what_goes_on_a_board():
    folders = {path.rpartition("/")[0] for path in firmware_sources()}
    wired = {path.rpartition("/")[0] for path in without("radio", firmware_sources())}
    assert "lexicore/games" not in folders
    assert folders - wired == {"lexicore/radio", "lexiboard/radio"}


@pytest.fixture
def compiler(monkeypatch):
    """Call it with a script to stand in for mpy-cross."""

    def install(script):
        Path("mpy-cross").write_text(script)
        monkeypatch.setattr(mpy_cross, "mpy_cross", str(Path("mpy-cross").absolute()))
        cross_compiler._version.cache_clear()

    yield install
    cross_compiler._version.cache_clear()


@pytest.mark.parametrize("version", ["1.9.4", "1.25.0", "1.27.0"])
@pytest.mark.posix
def test_a_compiler_that_emits_wrong_code_reaches_no_board(compiler, board, version):
    compiler(f"#!/bin/sh\necho 'MicroPython v{version} on 2025-04-15; mpy-cross emitting mpy v6.3'")
    advice = r"wrong machine code .*pip install .*mpy-cross>=1\.28"
    with pytest.raises(lexibot.LexibotError, match=advice):
        compiled(firmware_sources(), mpy(6, 3, 4))
    with pytest.raises(lexibot.LexibotError, match=advice):
        lexibot.flash(board.port)
    assert board.scripts == []


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("not a program", "Exec format error"),
        ("#!/bin/sh\nexit 53", "exit status 53"),
        ("#!/bin/sh\necho 'GLIBC_2.38 not found' >&2; exit 1", "GLIBC_2.38 not found"),
    ],
)
@pytest.mark.posix
def test_a_compiler_that_cannot_start_says_why_and_blames_no_file(compiler, script, reason):
    compiler(script)
    with pytest.raises(lexibot.LexibotError, match=f"mpy-cross cannot run .*{reason}") as failure:
        cross_compiler.check_syntax(Path("rule.py"), f"# {reason}".encode())
    assert not isinstance(failure.value, lexibot.BadInput)


def test_a_compiler_that_is_missing_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "mpy_cross", None)
    with pytest.raises(lexibot.LexibotError, match=r"mpy-cross cannot run .*pip install"):
        cross_compiler.check_syntax(Path("rule.py"), b"# missing")
