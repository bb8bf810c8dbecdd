"""Optional dependencies."""

import importlib
import re
import shutil
import sys
from pathlib import Path
from types import ModuleType

from lexibot.errors import LexibotError
from lexibot.util import shell


def require(module: str, extra: str) -> ModuleType:
    """Import a module that one of Lexibot's extras installs, or say how to get it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        raise LexibotError(f"this needs {module}; install it with: {_command(extra)}") from None


def pip_install(*arguments: str) -> str:
    """Return the command that installs packages into this very Python."""
    # PowerShell takes no quoted path as a command, so a bare name is best wherever it serves.
    found = shutil.which("python")
    python = "python" if found and Path(found) == Path(sys.executable) else sys.executable
    return shell.command(python, "-m", "pip", "install", *arguments)


def _command(extra: str) -> str:
    """Return a pip command for the extra's packages, which works however Lexibot was installed."""
    from importlib.metadata import requires

    wanted = (line.partition(";") for line in requires("lexibot") or ())
    packages = [name.strip() for name, _, marker in wanted if extra in re.findall(r"\w+", marker)]
    return pip_install(*packages)
