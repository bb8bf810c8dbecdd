"""Makes an agent from the saved tables. Most robots never do, and keep the heap."""

from struct import unpack_from

from lexiboard import storage
from lexicore import TYPE_CHECKING, rules
from lexicore.state import State

if TYPE_CHECKING:
    from array import array
    from typing import Any

    from lexicore.agent import Agent


def recall() -> "tuple[Any, str]":
    """The saved agent, or None if there is none to use, and its meanings' names."""
    try:
        header, body = storage.read()
    except (OSError, ValueError):  # `lexibot boards` names the problem
        return None, ""
    return _rebuild(header, body), header.get("names", "")


def _rebuild(header: "dict[str, Any]", body: bytes) -> "Agent":
    """The agent with all its state or, if its rule has changed, with its table and parameters."""
    try:
        rule = rules.find(header["rule"])
    except ImportError:  # any rule of the game can read the table
        rule = rules.find(header["game"] + ".exclusive")
    agent = rule(header["rows"], header["columns"])
    state = State(agent, agent.table.cells)
    if header["rule_version"] == agent.VERSION and header["layout"] == storage.layout(state):
        _fill(state.parts, body)
        state.push()
        return agent
    for name in agent.PARAMETERS + ("learning", "pointing", "sender"):
        if name in header["integers"]:
            setattr(agent, name, header["integers"][name])
    agent.start(header["crc"] & 0xFFFFFF, 0)
    _fill(state.parts[:1], body)
    agent.resume()
    return agent


def _fill(parts: "list[tuple[array[int], int]]", body: bytes) -> None:
    at = 0
    for cells, width in parts:
        for i in range(len(cells)):
            cells[i] = unpack_from("<h" if width == 1 else "<i", body, at)[0]
            at += 2 * width
