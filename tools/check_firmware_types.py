"""Strict mypy on the firmware, against each port's MicroPython stubs.

The stubs replace the standard library's, so they are kept in the user's cache, not in the venv.
"""

import os
import subprocess
import sys
from pathlib import Path

from tools.cache import cached, pip_install

ROOT = Path(__file__).resolve().parent.parent
STDLIB_STUBS = "micropython-stdlib-stubs==1.29.0.post2"
PORT_STUBS = {
    "rp2": "micropython-rp2-stubs==1.29.0.post1",
    "esp32": "micropython-esp32-stubs==1.29.0.post1",
}
ESP32_ONLY = r"radio/(esp_now|gateway)\.py"


def passes(port: str) -> bool:
    packages = (PORT_STUBS[port], STDLIB_STUBS)
    stubs = cached("+".join(packages), lambda folder: pip_install(folder, *packages))
    command = [
        *(sys.executable, "-m", "mypy", "--config-file", "tools/firmware_mypy.ini"),
        *("--custom-typeshed-dir", str(stubs), "--cache-dir", f".mypy_cache/{port}"),
        *(() if port == "esp32" else ("--exclude", ESP32_ONLY)),
    ]
    search_path = os.pathsep.join([str(stubs), "shared", "firmware"])
    print(f"{port}:", flush=True)
    done = subprocess.run(command, cwd=ROOT, env={**os.environ, "MYPYPATH": search_path})
    return done.returncode == 0


if __name__ == "__main__":
    results = [passes(port) for port in PORT_STUBS]
    sys.exit(not all(results))
