"""What the tools download, kept in the user's cache."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """A folder that `fill` has filled, now or earlier. It appears whole or not at all."""
    folder = platformdirs.user_cache_path("lexibot", ensure_exists=True) / name
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            fill(draft)
            with suppress(OSError):  # another process got there first
                draft.rename(folder)
    return folder


def pip_install(folder: Path, *arguments: str) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(folder)]
    subprocess.run([*pip, *arguments], check=True)
