"""Compiles the firmware for a board, as far as its MicroPython accepts."""

import re
from collections.abc import Mapping

from lexibot.util.cross_compiler import cross_compile

VIPER = ("lexicore/kernels.py", "lexiboard/tones.py")  # whose functions are written for viper
# Machine code takes several times the heap of bytecode, so only the hottest methods get it.
NATIVE = {
    "lexicore/learner.py": ("step",),
    "lexicore/wire/line.py": ("feed",),
    "lexicore/rules/oneway/q.py": ("choose", "learn"),
    "lexicore/table.py": ("approach", "best_in_row", "row_maximum"),
}
# By their number in sys.implementation._mpy; "" where mpy-cross has no emitter
ARCHITECTURES = (
    *("", "x86", "x64", "", "armv6m", "armv7m", "armv7em", "armv7emsp", "armv7emdp"),
    *("xtensa", "xtensawin", "rv32imc"),
)
# Modules of MicroPython's that a file with the same name would hide
HIDEABLE = rb"(array|binascii|hashlib|json|os|random|select|socket|struct|time)\b"


def compiled(sources: Mapping[str, bytes], mpy: int) -> dict[str, bytes]:
    """The files for a board with this `sys.implementation._mpy`.

    Files outside our packages stay source: main.py must, and a user's rules and program then
    outlive an upgrade of MicroPython.
    """
    files = {}
    for path, source in sources.items():
        if "/" not in path:
            files[path] = source
        elif code := _module(path, with_built_ins(source), mpy):
            files[path.removesuffix(".py") + ".mpy"] = code
        else:
            files[path] = with_built_ins(source)
    return files


def with_built_ins(source: bytes) -> bytes:
    """The source, importing `ujson` for `json` and so on, which a user's json.py does not hide."""
    source = re.sub(rb"(?m)^( *)import " + HIDEABLE + rb"(?=\r?$)", rb"\1import u\2 as \2", source)
    return re.sub(rb"(?m)^( *)from " + HIDEABLE, rb"\1from u\2", source)


def _module(path: str, source: bytes, mpy: int) -> bytes | None:
    version, sub_version, number = mpy & 0xFF, mpy >> 8 & 3, mpy >> 10 & 15
    architecture = dict(enumerate(ARCHITECTURES)).get(number)
    if architecture and (path in VIPER or path in NATIVE):
        code = cross_compile(path, _with_emitters(path, source), f"-march={architecture}")
        if (code[1], code[2] & 3) == (version, sub_version):
            return code
    code = cross_compile(path, source)
    return code if code[1] == version else None


def _with_emitters(path: str, source: bytes) -> bytes:
    if path in VIPER:
        # Viper takes annotations for machine types, and None is not one.
        return source.replace(b" -> None:", b":").replace(b"\ndef ", b"\n@micropython.viper\ndef ")
    for method in NATIVE[path]:
        start = f"\n    def {method}(".encode()
        source = source.replace(start, b"\n    @micropython.native" + start)
    return source
