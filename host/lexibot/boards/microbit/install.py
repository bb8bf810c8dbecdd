"""Puts a bundle on a micro:bit, or into an image for one, and takes it off again.

main.py is the first file to go and the last to come. So a board that is cut off at any moment
starts its old program, the new firmware or nothing.
"""

import json
from collections.abc import Callable
from typing import NamedTuple

import micropython_microbit_fs as images

from lexibot.boards.microbit import backups
from lexibot.boards.microbit.bundle import Bundle
from lexibot.boards.microbit.files import CHUNKS, CODE, Microbit, chunks
from lexibot.errors import LexibotError
from lexibot.util.outputs import Format, Output
from lexicore.wire.paths import CONFIG, MAIN, SLOTS

HEX = Format("Intel HEX", (".hex",))
IMAGE_RELEASE = "2.1.2"

Change = Callable[[list[str], dict[str, bytes]], None]  # `files.change`, for one board


class Receipt(NamedTuple):
    """What `install` or `restore` did to a board."""

    changed: bool
    moved: list[str]  # the owner's files, on their way to the backup or back
    left: list[str]  # backups that cannot go back
    archive: str | None = None  # that the moved files went to


def install(change: Change, board: Microbit, bundle: Bundle, name: str) -> Receipt:
    theirs = board.owners_files
    key = backups.key_in(board.config) or (backups.new_key() if theirs else None)
    files = bundle.files(name, board.micropython, key)
    if not theirs and files.items() <= board.files.items():
        return Receipt(False, [], [])
    archive = str(backups.store(key, theirs)) if key and theirs else None

    config, main = {CONFIG: files.pop(CONFIG)}, {MAIN: files.pop(MAIN)}
    # The key goes on the board before the files leave it, if it fits beside them.
    if board.files.get(CONFIG) != config[CONFIG]:
        if chunks(board.files | config) <= CHUNKS:
            change([], config)
        else:
            files = config | files
    going = [path for path in dict.fromkeys((MAIN, CODE, *theirs)) if path in board.files]
    change(going, files)
    change([], main)
    return Receipt(True, sorted(theirs), [], archive)


def restore(change: Change, board: Microbit) -> Receipt:
    """Remove the firmware and put the backups back. The tables and the name stay if they fit."""
    key, theirs = backups.key_in(board.config), board.owners_files
    saved = backups.latest(key) if key else {}
    # What the owner has written since stays. The mere start of a backup is a restore cut short.
    back = {path: data for path, data in saved.items() if data.startswith(theirs.get(path, b""))}
    left = [f"{path} in {backups.folder(key)}" for path in saved if key and path not in back]
    going = [path for path in (MAIN, CODE) if path in board.files and path not in theirs]
    if not (going or key):
        return Receipt(False, [], [])

    staying = {path: data for path, data in board.files.items() if path not in going} | back
    for path in (*SLOTS, CONFIG):
        if path in staying and chunks(staying) > CHUNKS:
            going.append(path)
            del staying[path]
    if chunks(staying) > CHUNKS:
        raise LexibotError("its backup does not fit beside its newer files; remove some of them")
    if key and (tables := {path: board.files[path] for path in going if path in SLOTS}):
        left.append(f"its tables in {backups.store(backups.new_key(), tables)}")
    change(going, {path: back[path] for path in sorted(back, key=MAIN.__eq__)})
    if CONFIG in staying:
        name = {"format": 1, "name": board.config.get("name", "")}
        change([], {CONFIG: json.dumps(name).encode()})
    return Receipt(True, sorted(back), left)


def write_image(output: Output, bundle: Bundle, name: str) -> None:
    """Write MicroPython and the firmware as one file, which a micro:bit's drive takes."""
    files = [images.File(*file) for file in bundle.files(name, IMAGE_RELEASE, None).items()]
    with output.text() as file:
        file.write(images.add_files(images.get_bundled_hex(2, IMAGE_RELEASE).content, files))
