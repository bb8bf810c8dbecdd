"""Runs mpy-cross, MicroPython's compiler."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import mpy_cross

from lexibot.errors import BadInput, LexibotError


def check_syntax(path: Path, source: bytes) -> None:
    try:
        cross_compile(str(path), source)
    except LexibotError as error:
        raise BadInput(str(error)) from None


@cache
def cross_compile(name: str, source: bytes, *options: str) -> bytes:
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
