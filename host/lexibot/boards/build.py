"""Compiles the firmware for a board, as far as its MicroPython accepts."""

import re
import threading
from collections.abc import Mapping

from lexibot.boards.joining import HOME_PATH, HOSTLESS, joined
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
_MACHINE_CODE = b"@micropython.native\ndef f(): pass"  # whose header names both versions
_ONE_PARSER = threading.Lock()  # boards are flashed at once, which Python 3.11's `ast` fails at


def compiled(sources: Mapping[str, bytes], mpy: int, *, hostless: bool = False) -> dict[str, bytes]:
    """The files for a board with this `sys.implementation._mpy`.

    Files outside our packages stay source: main.py must, and a user's rules and program then
    outlive an upgrade of MicroPython. A `hostless` robot has the most code, and spends its time on
    packets, so only its loops become machine code.
    """
    version, sub_version, number = mpy & 0xFF, mpy >> 8 & 3, mpy >> 10 & 15
    architecture = dict(enumerate(ARCHITECTURES)).get(number)
    ours = {path: source for path, source in sources.items() if "/" in path}
    files = {path: source for path, source in sources.items() if path not in ours}
    header = cross_compile("probe", _MACHINE_CODE, "-march=armv6m")
    if version != header[1]:  # the board compiles them, which takes less heap one by one
        return files | {path: with_built_ins(source) for path, source in ours.items()}
    if architecture and sub_version == header[2] & 3:
        hot = VIPER if hostless else (*VIPER, *NATIVE)
        ours |= {path: _with_emitters(path, ours[path]) for path in hot if path in ours}
    if HOME_PATH in ours:
        with _ONE_PARSER:
            ours = joined(ours, HOSTLESS if hostless else ())
    for path, source in ours.items():
        options = [f"-march={architecture}"] if b"@micropython" in source else []
        code = cross_compile(path, with_built_ins(source), *options)
        files[path.removesuffix(".py") + ".mpy"] = code
    return files


def with_built_ins(source: bytes) -> bytes:
    """The source, importing `ujson` for `json` and so on, which a user's json.py does not hide."""
    source = re.sub(rb"(?m)^( *)import " + HIDEABLE + rb"(?=\r?$)", rb"\1import u\2 as \2", source)
    return re.sub(rb"(?m)^( *)from " + HIDEABLE, rb"\1from u\2", source)


def _with_emitters(path: str, source: bytes) -> bytes:
    if path in VIPER:
        # Viper takes annotations for machine types, and None is not one.
        return source.replace(b" -> None:", b":").replace(b"\ndef ", b"\n@micropython.viper\ndef ")
    for method in NATIVE[path]:
        start = f"\n    def {method}(".encode()
        source = source.replace(start, b"\n    @micropython.native" + start)
    return source
