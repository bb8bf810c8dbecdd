"""The tables that a robot keeps through a power cut: a line of JSON, then its state's arrays.

The table comes first and the integers are stored by name, so a file still opens after its rule
has gained or lost other state.
"""

import json
import os
from binascii import crc32

from lexicore import TYPE_CHECKING, const
from lexicore.state import State
from lexicore.wire import paths

if TYPE_CHECKING:
    from typing import Any

    from lexicore.agent import Agent

_FORMAT = const(1)


def save(rule: str, agent: "Agent", state: State, names: str = "") -> None:
    """Write the agent to flash. A save that fails, or is cut short, leaves the last one whole."""
    state.pull()
    check = 0
    for cells in state.arrays:
        check = crc32(bytes(cells), check)
    header = {
        "format": _FORMAT,
        "game": agent.GAME,
        "rule": rule,
        "rule_version": agent.VERSION,
        "rows": agent.table.rows,
        "columns": agent.table.columns,
        "integers": {name: getattr(agent, name) for of, name in state.integers if of is agent},
        "layout": layout(state),
        "crc": check,
        "names": names,  # of the meanings, a line each; files of the first release have none
    }
    draft = paths.TABLES + ".new"
    try:
        with open(draft, "wb") as file:
            file.write(json.dumps(header).encode() + b"\n")
            for cells in state.arrays:
                file.write(bytes(cells))
        os.rename(draft, paths.TABLES)
    except OSError:
        if draft in os.listdir():
            os.remove(draft)
        raise


def summary() -> "dict[str, Any] | None":
    """The saved tables' game, rule, rows and columns, or their problem; None if there are none."""
    try:
        header = read()[0]
    except OSError:
        return None
    except ValueError as error:
        return {"problem": str(error)}
    return {key: header[key] for key in ("game", "rule", "rows", "columns")}


def read() -> "tuple[dict[str, Any], bytes]":
    """The header and the arrays' bytes. Raises OSError or ValueError if there are none to use."""
    with open(paths.TABLES, "rb") as file:
        line, body = file.readline(), file.read()
    try:
        header = json.loads(line)
        newer, whole = header["format"] > _FORMAT, header.get("crc") == crc32(body)
    except (ValueError, KeyError, TypeError):
        newer = whole = False
    if newer or not whole:
        raise ValueError("saved by a later release" if newer else "damaged")
    return header, body


def layout(state: State) -> "list[Any]":
    names = [name for _, name in state.integers]
    return [names, [[len(cells), width] for cells, width in state.parts]]
