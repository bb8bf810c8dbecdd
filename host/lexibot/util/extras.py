"""Optional dependencies."""

import importlib
from types import ModuleType

from lexibot.errors import LexibotError


def require(module: str, extra: str) -> ModuleType:
    """Import a module that one of Lexibot's extras installs, or say how to get it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        raise LexibotError(f"this needs {module}; install it with: {_command(extra)}") from None


def _command(extra: str) -> str:
    """Return a pip command for the extra's packages, which works however Lexibot was installed."""
    import shlex
    import sys
    from importlib.metadata import requires

    wanted = (line.partition(";") for line in requires("lexibot") or ())
    packages = [name.strip() for name, _, marker in wanted if extra in shlex.split(marker)]
    return shlex.join([sys.executable, "-m", "pip", "install", *packages])
