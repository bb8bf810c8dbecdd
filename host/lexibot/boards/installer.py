"""The board's half of `lexibot flash`, which runs on MicroPython and is never installed.

It is sent through mpremote each time, with its constants folded: the board may have no lexicore.
"""

# ruff: noqa: PTH102, PTH106, PTH107, PTH116, PTH123, PTH208, RUF005 (MicroPython lacks these)

import json
import os
import sys
from binascii import a2b_base64, hexlify
from hashlib import sha256

from lexicore import TYPE_CHECKING
from lexicore.wire.paths import BACKUP, CONFIG, MANIFEST, STAGE

if TYPE_CHECKING:
    from typing import Any

PACKAGES = ("lexicore", "lexiboard")


def survey(*names: str) -> None:
    """Print a line for each of our files and of those named, then one about the board."""
    written = read(MANIFEST).get("files", {})
    backups = walk(BACKUP)
    names += tuple(path.split("/")[-1] for path in backups)
    for name in os.listdir():
        if name in PACKAGES or name in names or name in written:
            for path in walk(name):
                print("file", digest(path), path)
    about = {
        "machine": getattr(sys.implementation, "_machine", sys.platform),
        "version": sys.implementation.version[:3],
        "mpy": getattr(sys.implementation, "_mpy", 0),
        "config": read(CONFIG),
        "written": written,
        "backups": backups,
    }
    print("board", json.dumps(about))


def read(path: str) -> "dict[str, Any]":
    try:
        with open(path) as file:
            return dict(json.load(file))
    except (OSError, TypeError, ValueError):
        return {}


def is_folder(path: str) -> bool:
    try:
        return bool(os.stat(path)[0] & 0x4000)
    except OSError:
        return False


def walk(path: str) -> "list[str]":
    if is_folder(path):
        return [file for name in os.listdir(path) for file in walk(path + "/" + name)]
    return [] if path in (STAGE, BACKUP) else [path]


def digest(path: str) -> str:
    state = sha256()
    with open(path, "rb") as file:
        while block := file.read(1024):
            state.update(block)
    return hexlify(state.digest()[:8]).decode()


def make_folders(*paths: str) -> None:
    for path in paths:
        if not is_folder(path):
            os.mkdir(path)


def append(path: str, base64: bytes) -> None:
    with open(path, "ab") as file:
        file.write(a2b_base64(base64))


def verify(path: str, expected: str) -> None:
    if digest(path) != expected:
        raise ValueError("a file was damaged on its way")


def tidy() -> None:
    """Remove what an interrupted flash left behind, and our folders that are empty."""
    for path in walk(STAGE):
        os.remove(path)
    for path in PACKAGES + (STAGE, BACKUP):
        prune(path)


def prune(path: str) -> None:
    if is_folder(path):
        for name in os.listdir(path):
            prune(path + "/" + name)
        if not os.listdir(path):
            os.rmdir(path)
