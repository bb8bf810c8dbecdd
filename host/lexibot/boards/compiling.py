"""Compiles the firmware for a board, as far as its MicroPython accepts."""

import subprocess
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import mpy_cross

from lexibot.errors import BadInput, LexibotError

VIPER = "lexicore/kernels.py"
# Machine code takes several times the heap of bytecode, so only the hottest methods get it.
NATIVE = {
    "lexicore/learner.py": ("step",),
    "lexicore/line.py": ("feed",),
    "lexicore/rules/oneway/q.py": ("choose", "learn"),
    "lexicore/table.py": ("approach", "best_in_row", "row_maximum"),
}
# By their number in sys.implementation._mpy; "" where mpy-cross has no emitter
ARCHITECTURES = (
    *("", "x86", "x64", "", "armv6m", "armv7m", "armv7em", "armv7emsp", "armv7emdp"),
    *("xtensa", "xtensawin", "rv32imc"),
)


def compiled(sources: Mapping[str, bytes], mpy: int) -> dict[str, bytes]:
    """The files for a board with this `sys.implementation._mpy`.

    Files outside our packages stay source: main.py must, and a user's rules and program then
    outlive an upgrade of MicroPython.
    """
    files = {}
    for path, source in sources.items():
        code = _module(path, source, mpy) if "/" in path else None
        files[path.removesuffix(".py") + ".mpy" if code else path] = code or source
    return files


def check_syntax(path: Path, source: bytes) -> None:
    try:
        _mpy_cross(str(path), source)
    except LexibotError as error:
        raise BadInput(str(error)) from None


def _module(path: str, source: bytes, mpy: int) -> bytes | None:
    version, sub_version, number = mpy & 0xFF, mpy >> 8 & 3, mpy >> 10 & 15
    architecture = dict(enumerate(ARCHITECTURES)).get(number)
    if architecture and (path == VIPER or path in NATIVE):
        code = _mpy_cross(path, _with_emitters(path, source), f"-march={architecture}")
        if (code[1], code[2] & 3) == (version, sub_version):
            return code
    code = _mpy_cross(path, source)
    return code if code[1] == version else None


def _with_emitters(path: str, source: bytes) -> bytes:
    if path == VIPER:
        # Viper takes annotations for machine types, and None is not one.
        return source.replace(b" -> None:", b":").replace(b"\ndef ", b"\n@micropython.viper\ndef ")
    for method in NATIVE[path]:
        start = f"\n    def {method}(".encode()
        source = source.replace(start, b"\n    @micropython.native" + start)
    return source


@cache
def _mpy_cross(name: str, source: bytes, *options: str) -> bytes:
    with tempfile.TemporaryDirectory(prefix="lexibot-") as folder:
        text, code = Path(folder, "in.py"), Path(folder, "out.mpy")
        text.write_bytes(source)
        # -O3 drops line numbers, which take heap.
        arguments = ("-O3", *options, "-s", Path(name).name, "-o", str(code), str(text))
        process = mpy_cross.run(*arguments, stderr=subprocess.PIPE, text=True)
        complaint = process.communicate()[1].splitlines()
        if process.returncode:
            where = [line.rpartition(", ")[2] for line in complaint if ", line " in line]
            reason = ": ".join([*where, *complaint[-1:]])
            raise LexibotError(f"MicroPython cannot compile {name}: {reason}")
        return code.read_bytes()
