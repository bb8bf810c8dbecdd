"""32-bit MicroPython, as its makers build it for WebAssembly. Needs Node.

Its small integers have 31 bits, as a board's do. Desktop MicroPython's have 63, which hides
arithmetic that allocates on a board.
"""

import subprocess
from pathlib import Path

from tools.cache import cached

PACKAGE = "@micropython/micropython-webassembly-pyscript"
VERSION = "1.27.0"


def command(folder: Path, script: str) -> list[str]:
    """Runs a script of the folder, with a copy of the folder as the current one."""
    installed = cached(f"micropython-wasm-{VERSION}", _install) / "node_modules" / PACKAGE
    runner = Path(__file__).with_name("runner.mjs")
    return ["node", str(runner), str(installed / "micropython.mjs"), str(folder), script]


def _install(folder: Path) -> None:
    npm = ["npm", "install", "--silent", "--prefix", str(folder)]
    subprocess.run([*npm, f"{PACKAGE}@{VERSION}"], check=True)
