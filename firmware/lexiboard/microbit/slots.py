"""The tables that a micro:bit keeps through a power cut.

It cannot rename a file, so a save goes to whichever of two slots is spare, and then empties the
other. A slot holds a line with the format and the rule's version, a line of JSON, the state's
words as they go on the wire, with the table first, and a CRC as a frame has.
"""

import os

from lexicore import TYPE_CHECKING, const
from lexicore.state import State
from lexicore.wire.frames import check_value, put_word, seal
from lexicore.wire.paths import SLOT_BYTES, SLOTS

if TYPE_CHECKING:
    from lexicore.agent import Agent

_HEADER = '1 %d\n{"game":"%s","rule":"%s","rows":%d,"columns":%d}\n'
_LONGEST_HEADER = const(120)


def save(rule: str, agent: "Agent", state: State) -> None:
    table = agent.table
    header = (_HEADER % (agent.VERSION, agent.GAME, rule, table.rows, table.columns)).encode()
    size = len(header) + 2 * state.words + 2
    if size > SLOT_BYTES:
        raise ValueError("too large for a micro:bit")
    spare = 1 if _summary(SLOTS[0]) else 0
    data = bytearray(size)
    for i in range(len(header)):
        data[i] = header[i]
    state.pull()
    for i in range(state.words):
        put_word(data, len(header) + 2 * i, state.word(i))
    seal(data, size - 2)
    with open(SLOTS[spare], "wb") as file:
        file.write(data)
    if SLOTS[1 - spare] in os.listdir():
        os.remove(SLOTS[1 - spare])


def summary() -> bytes:
    """The saved tables' game, rule, rows and columns, as JSON."""
    return _summary(SLOTS[0]) or _summary(SLOTS[1]) or b"null"


def _summary(slot: str) -> "bytes | None":
    """The slot's line of JSON, if the slot is whole."""
    if slot in os.listdir():
        data = bytearray(SLOT_BYTES)
        with open(slot, "rb") as file:
            if check_value(data, file.readinto(data)) >= 0:
                return bytes(data[:_LONGEST_HEADER]).split(b"\n")[1]
    return None
