import pytest

from lexibot.boards.build import NATIVE, VIPER, compiled
from lexibot.boards.constants import folded
from lexibot.boards.firmware import firmware_sources


def mpy(version, sub_version, architecture):
    return version | sub_version << 8 | architecture << 10


@pytest.mark.parametrize("architecture", [4, 7, 10, 11], ids=["rp2040", "rp2350", "esp32", "c3"])
def test_the_hot_modules_become_machine_code(architecture):
    files = compiled(firmware_sources(), mpy(6, 3, architecture))
    assert [path for path in files if path.endswith(".py")] == ["main.py"]
    native = {path: code[2] >> 2 & 15 for path, code in files.items() if code[0] == ord("M")}
    hot = [path.replace(".py", ".mpy") for path in (VIPER, *NATIVE)]
    assert {path: n for path, n in native.items() if n} == dict.fromkeys(hot, architecture)


def test_the_methods_chosen_for_machine_code_exist():
    sources = firmware_sources()
    for path, methods in NATIVE.items():
        assert all(f"    def {method}(".encode() in sources[path] for method in methods), path


@pytest.mark.parametrize("board", [mpy(6, 1, 4), mpy(6, 3, 0), mpy(6, 3, 15)])
def test_a_board_that_takes_no_machine_code_of_ours_gets_bytecode(board):
    assert compiled(firmware_sources(), board)["lexicore/kernels.mpy"][:3] == b"M\x06\x00"


@pytest.mark.parametrize("board", [0, mpy(5, 0, 4), mpy(7, 0, 4)])
def test_a_board_with_another_mpy_version_gets_source(board):
    assert compiled(firmware_sources(), board).keys() == firmware_sources().keys()


def test_constants_are_folded_and_their_imports_dropped():
    sources = {
        "core/values.py": b"LOW = const(-1)\nHIGH = const(2)\ndef other(): pass",
        "core/a.py": b"from core.values import LOW, other\nprint(LOW, x.LOW, other)",
        "core/b.py": b"from core import values as v\nprint(v.HIGH)",
        "core/c.py": b"from core import values\nprint(values.HIGH, values.other)",
    }
    result = folded(sources)
    assert result["core/a.py"] == b"from core.values import other\nprint(-1, x.LOW, other)"
    assert result["core/b.py"] == b"print(2)"
    assert result["core/c.py"] == b"from core import values\nprint(2, values.other)"
    assert b"HIGH = const(2)" in result["core/values.py"]
