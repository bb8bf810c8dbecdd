"""Keeps the files of a micro:bit's owner on this computer, since the board has no room for them.

Each board has a folder, named by a key in its settings. Each flash that displaces files adds a
numbered archive to it, and nothing is ever deleted.
"""

import re
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import platformdirs

from lexibot.errors import LexibotError
from lexibot.util.outputs import Format, Output

KEY_DIGITS = 12
ZIP = Format("ZIP", (".zip",))


def key_in(config: Mapping[str, Any]) -> str | None:
    """The board's key, if it has one that is fit to be a folder's name."""
    key = str(config.get("backup"))
    return key if re.fullmatch(f"[0-9a-f]{{{KEY_DIGITS}}}", key) else None


def new_key() -> str:
    return secrets.token_hex(KEY_DIGITS // 2)


def folder(key: str) -> Path:
    return platformdirs.user_data_path("lexibot") / "microbit-backups" / key


def store(key: str, files: Mapping[str, bytes]) -> Path:
    number = max((int(archive.stem) for archive in _archives(key)), default=0) + 1
    path = folder(key) / f"{number}.zip"
    with Output(path, ZIP).binary() as file, ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def latest(key: str) -> dict[str, bytes]:
    """The newest backup of each file."""
    if not (paths := _archives(key)):
        raise LexibotError(
            f"its owner's files are not in {folder(key)}; restore it on the computer that"
            " flashed it, or copy that folder from there"
        )
    files: dict[str, bytes] = {}
    for path in paths:
        try:
            with ZipFile(path) as archive:
                files |= {name: archive.read(name) for name in archive.namelist()}
        except (OSError, BadZipFile) as error:
            raise LexibotError(f"cannot read its backup {path}: {error}") from None
    return files


def _archives(key: str) -> list[Path]:
    numbered = [path for path in folder(key).glob("*.zip") if path.stem.isdecimal()]
    return sorted(numbered, key=lambda path: int(path.stem))
