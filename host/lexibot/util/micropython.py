"""Finds desktop MicroPython, or installs conda-forge's build in the user's cache."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import platformdirs

from lexibot.errors import LexibotError

VERSION = "1.29"
OLDEST = (1, 21)  # on a desktop, earlier ones lack sys.stdin.buffer
INSTALL_SECONDS = 180
NOT_ON_WINDOWS = "MicroPython processes need Linux, macOS or WSL; use virtual robots"


@cache
def find_micropython() -> Path:
    """$LEXIBOT_MICROPYTHON, else a recent `micropython` on PATH, else our own copy."""
    if sys.platform == "win32":
        raise LexibotError(NOT_ON_WINDOWS)
    if chosen := os.environ.get("LEXIBOT_MICROPYTHON"):
        if not _usable(chosen):
            raise LexibotError(
                f"LEXIBOT_MICROPYTHON={chosen} is not MicroPython {OLDEST[0]}.{OLDEST[1]} or later;"
                " unset it, and Lexibot installs its own"
            )
        return Path(shutil.which(chosen) or chosen).absolute()
    prefix = platformdirs.user_cache_path("lexibot") / f"micropython-{VERSION}"
    ours = prefix / "bin" / "micropython"
    for candidate in (shutil.which("micropython"), ours):
        if candidate and _usable(candidate):
            return Path(candidate).absolute()
    _install(prefix)
    return ours


def _usable(program: str | Path) -> bool:
    test = f"from sys import implementation as i; print(i.name, i.version >= {OLDEST})"
    try:
        answer = subprocess.run([program, "-c", test], capture_output=True, timeout=10, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return answer.stdout.split() == [b"micropython", b"True"]


def _install(prefix: Path) -> None:
    # In a process of its own, so that a stalled download can be ended.
    command = [sys.executable, "-m", __name__, str(prefix)]
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, timeout=INSTALL_SECONDS, check=False
        )
        reason = (done.stderr.strip().splitlines() or ["it does not start"])[-1].strip()
    except subprocess.TimeoutExpired:
        reason = f"no answer in {INSTALL_SECONDS} s"
    if not _usable(prefix / "bin" / "micropython"):
        raise LexibotError(
            f"MicroPython is not on PATH, and could not be installed ({reason});"
            " install it with your package manager, or set LEXIBOT_MICROPYTHON"
        )


async def fetch(package: str, prefix: Path) -> None:
    """Install a package from conda-forge, with all that it needs."""
    import rattler

    packages = await rattler.solve(
        ["conda-forge"],
        [package],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, show_progress=False)


if __name__ == "__main__":
    import asyncio

    asyncio.run(fetch(f"micropython {VERSION}.*", Path(sys.argv[1])))
