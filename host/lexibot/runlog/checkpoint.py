"""The state of a game and its robots by name, from which a run goes on."""

import sqlite3
import zlib
from array import array
from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from typing import Any

import msgspec

from lexicore.games.roles import Playable

Place = tuple[object, str]  # an object, and the name of its attribute
Taken = tuple[int, list[bytes]]  # the rounds played, and the state of the game and of each robot


class Checkpoint:
    """The log has a row for the game and for each robot: a CRC-32, then a MessagePack map."""

    def __init__(self, game: Playable) -> None:
        self.game = game
        owners = (game, *game.agents())
        self._owners = [dict(_places(owner)) for owner in owners]
        self._readers = [
            (list(places), partial(attrgetter(*places), owner))
            for owner, places in zip(owners, self._owners, strict=True)
        ]

    def take(self) -> Taken:
        """Copy the state as it now is."""
        states = [_encode(dict(zip(names, read(), strict=True))) for names, read in self._readers]
        return self.game.rounds, states

    def restore(self, connection: sqlite3.Connection, rounds: int) -> bool:
        """Put the game where so many rounds left it. If any state is lacking, change nothing."""
        rows = dict(connection.execute("SELECT robot, state FROM checkpoint"))
        changes = []
        for robot, places in enumerate(self._owners, -1):
            row = rows.get(robot)
            if not isinstance(row, bytes) or row[:4] != _checksum(robot, rounds, row[4:]):
                raise sqlite3.DatabaseError("its checkpoint fails its checksum")
            saved = msgspec.msgpack.decode(row[4:])
            changes += [(place, saved.get(name)) for name, place in places.items()]
        if not all(_fits(getattr(*place), value) for place, value in changes):
            return False
        for place, value in changes:
            if isinstance(value, bytes):
                memoryview(getattr(*place)).cast("B")[:] = value
            else:
                setattr(*place, value)
        return True


def save_checkpoint(connection: sqlite3.Connection, taken: Taken) -> None:
    rounds, states = taken
    rows = ((at, _checksum(at, rounds, data) + data) for at, data in enumerate(states, -1))
    connection.executemany("REPLACE INTO checkpoint VALUES (?, ?)", rows)


_encode = msgspec.msgpack.Encoder(enc_hook=array.tobytes).encode


def _places(owner: object, prefix: str = "") -> Iterator[tuple[str, Place]]:
    """The integers and arrays that the core's `State` holds, by their dotted names."""
    left_out = (*getattr(owner, "FIXED", ()), *getattr(owner, "UNSAVED", ()))
    for name, value in vars(owner).items():
        if name in left_out:
            continue
        if isinstance(value, int | array):
            yield prefix + name, (owner, name)
        else:
            yield from _places(value, f"{prefix}{name}.")


def _fits(present: Any, saved: Any) -> bool:
    if isinstance(present, array):
        return isinstance(saved, bytes) and len(saved) == len(present) * present.itemsize
    return isinstance(saved, int)


def _checksum(robot: int, rounds: int, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(b"%d %d" % (robot, rounds))).to_bytes(4)
