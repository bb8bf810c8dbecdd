"""Runs mpy-cross, MicroPython's compiler."""

import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from lexibot.errors import BadInput, LexibotError
from lexibot.util.extras import pip_install

OLDEST_COMPILER = (1, 28)  # earlier releases emit wrong machine code for ARM, RISC-V and xtensa
REINSTALL = pip_install("--force-reinstall", "mpy-cross>={}.{}".format(*OLDEST_COMPILER))


def check_syntax(path: Path, source: bytes) -> None:
    """Raise BadInput if MicroPython would not take the source."""
    _compile(str(path), source)


def cross_compile(name: str, source: bytes, *options: str) -> bytes:
    """The source as an .mpy file for a board."""
    require_sound_compiler()
    return _compile(name, source, *options)


def require_sound_compiler() -> None:
    if _version() < OLDEST_COMPILER:
        raise LexibotError(
            "mpy-cross {}.{} is installed, and would put wrong machine code on the boards;"
            " run `{}`".format(*_version(), REINSTALL)
        )


@cache
def _version() -> tuple[int, int]:
    status, output = _run("--version")
    if status or not (found := re.search(r"MicroPython v(\d+)\.(\d+)", output)):
        raise _cannot_run(output or f"exit status {status}")
    return int(found[1]), int(found[2])


@cache
def _compile(name: str, source: bytes, *options: str) -> bytes:
    with tempfile.TemporaryDirectory(prefix="lexibot-") as folder:
        text, code = Path(folder, "in.py"), Path(folder, "out.mpy")
        text.write_bytes(source)
        # Both spare the heap: -O3 drops line numbers, and a board holds the bare name anyway.
        status, output = _run("-O3", *options, "-s", Path(name).stem, "-o", str(code), str(text))
        if not status:
            return code.read_bytes()
    if not output.startswith("Traceback"):
        raise _cannot_run(output or f"exit status {status}")
    lines = output.splitlines()
    where = [line.rpartition(", ")[2] for line in lines[:-1] if ", line " in line]
    raise BadInput(f"MicroPython cannot compile {name}: {': '.join([*where, lines[-1]])}")


def _run(*arguments: str) -> tuple[int, str]:
    try:
        import mpy_cross  # exits if its program is missing

        process = mpy_cross.run(*arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    except (ImportError, OSError, SystemExit) as error:
        raise _cannot_run(str(error)) from None
    output = process.communicate()[0].decode(errors="replace").strip()
    return process.returncode, output


def _cannot_run(reason: str) -> LexibotError:
    return LexibotError(f"mpy-cross cannot run ({reason.splitlines()[-1]}); try `{REINSTALL}`")
