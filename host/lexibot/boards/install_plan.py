"""The installer's calls that bring a board from how it was found to how it should be.

New files are written aside and checked by hash before any takes its place, and main.py is the
first to go and the last to come. So a board that is cut off at any moment starts its old
firmware, its new one or none, and never a mixture.
"""

import base64
import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from lexibot.boards.mpremote import Survey, call
from lexicore.wire.paths import BACKUP, CONFIG, MAIN, MANIFEST, PROGRAM, STAGE

BOOT = "boot.py"
FORMAT = 1
PIECE_BYTES = 2048


class Changes(NamedTuple):
    calls: list[str]
    moved: list[str]  # the user's files, on their way to the backup or back
    left: list[str]  # backups that cannot go back


def installation(
    board: Survey, files: Mapping[str, bytes], config: Mapping[str, Any], kept: Collection[str]
) -> Changes:
    """Put the files in place. Of what earlier flashes wrote, only they and the `kept` remain."""
    config = {**config, "format": FORMAT}
    new = {path: data for path, data in files.items() if board.files.get(path) != digest(data)}
    ours = _ours(board)
    # MicroPython imports x.py in preference to x.mpy.
    in_the_way = {path.removesuffix(".mpy") + ".py" for path in files if path.endswith(".mpy")}
    if not board.written:  # the firmware would run a program.py that was not written for it
        in_the_way.add(PROGRAM)
    if not board.approach.reset:  # its boot.py never ends, so main.py would never start
        in_the_way.add(BOOT)
    stale = {path for path in ours if path not in files and path not in kept}
    if not (new or stale or in_the_way & board.files.keys()) and config == board.config:
        return Changes([], [], [])

    new.pop(MAIN, None)
    new |= {
        CONFIG: json.dumps(config, sort_keys=True, ensure_ascii=False).encode(),
        MAIN: files[MAIN],
    }
    going = sorted(board.files.keys() & {*new, *stale, *in_the_way}, key=lambda path: path != MAIN)
    theirs = [p for p in going if p not in ours and board.files[p] != digest(files.get(p, b"\0"))]
    # The manifest must be right for the old files as well, in case the flash is cut short.
    written = {path: [board.files[path]] for path in ours}
    for path, data in files.items():
        written[path] = sorted({*written.get(path, ()), digest(data)})
    manifest = json.dumps({"format": FORMAT, "files": written}, sort_keys=True).encode()
    backup = f"{BACKUP}/{max(_generations(board), default=0) + 1}"

    calls = [call("tidy"), _folders([f"{STAGE}/0", *new, *(f"{backup}/{p}" for p in theirs)])]
    for path, data in {MANIFEST: manifest, **new}.items():
        calls += _staging(path, data)
    calls.append(_placing(MANIFEST))
    for path in going:
        if path in theirs:
            calls.append(call("os.rename", path, f"{backup}/{path}"))
        else:
            calls.append(call("os.remove", path))
    return Changes([*calls, *map(_placing, new), call("tidy")], theirs, [])


def restoration(board: Survey) -> Changes:
    """Remove all that flash wrote but the robot's name, and put the latest backups back."""
    ours = sorted(_ours(board), key=lambda path: path != MAIN)
    latest = {
        backup.split("/", 2)[2]: backup
        for _, backups in sorted(_generations(board).items())
        for backup in backups
    }
    back = {path: latest[path] for path in latest if path in ours or path not in board.files}
    calls = [call("tidy"), *(call("os.remove", path) for path in ours)]
    calls.append(_folders([f"{STAGE}/0", *back]))
    calls += [call("os.rename", backup, path) for path, backup in back.items()]
    if board.config:
        kept = {"format": FORMAT, "name": board.config.get("name", "")}
        calls += [*_staging(CONFIG, json.dumps(kept).encode()), _placing(CONFIG)]
    if board.written:
        calls.append(call("os.remove", MANIFEST))
    left = [backup for backup in board.backups if backup not in back.values()]
    return Changes([*calls, call("tidy")], list(back), left)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _ours(board: Survey) -> set[str]:
    """The files that flash wrote and nobody has edited. A changed .mpy is damage, not an edit."""
    return {
        path
        for path in board.files.keys() & board.written.keys()
        if board.files[path] in board.written[path] or path.endswith(".mpy")
    }


def _generations(board: Survey) -> dict[int, list[str]]:
    generations: dict[int, list[str]] = {}
    for backup in board.backups:
        number, _, path = backup.removeprefix(f"{BACKUP}/").partition("/")
        if number.isdecimal() and path:
            generations.setdefault(int(number), []).append(backup)
    return generations


def _folders(paths: Iterable[str]) -> str:
    parents = {str(parent) for path in paths for parent in PurePosixPath(path).parents[:-1]}
    return call("make_folders", *sorted(parents))


def _staged(path: str) -> str:
    return f"{STAGE}/{digest(path.encode())[:8]}"


def _staging(path: str, data: bytes) -> Iterator[str]:
    for at in range(0, max(1, len(data)), PIECE_BYTES):
        yield call("append", _staged(path), base64.b64encode(data[at : at + PIECE_BYTES]))
    yield call("verify", _staged(path), digest(data))


def _placing(path: str) -> str:
    return call("os.rename", _staged(path), path)
