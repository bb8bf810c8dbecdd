"""Makes an agent from a file of saved tables."""

from struct import unpack_from

from lexicore import TYPE_CHECKING, rules
from lexicore.state import State

if TYPE_CHECKING:
    from array import array
    from collections.abc import Callable
    from typing import Any

    from lexicore.agent import Agent


def rebuild(header: "dict[str, Any]", body: bytes, layout: "Callable[[State], object]") -> "Agent":
    """With all its state or, if its rule has changed since, with its table and parameters."""
    agent = _rule(header)(header["rows"], header["columns"])
    state = State(agent, agent.table.cells)
    if header["rule_version"] == agent.VERSION and header["layout"] == layout(state):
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


def _rule(header: "dict[str, Any]") -> "type[Agent]":
    try:
        return rules.find(header["rule"])
    except ImportError:  # the table can still be read without the rule that learned it
        if header["game"] == "lexicon":
            from lexicore.player import Player

            return Player
        from lexicore.learner import Learner

        return Learner


def _fill(parts: "list[tuple[array[int], int]]", body: bytes) -> None:
    at = 0
    for cells, width in parts:
        for i in range(len(cells)):
            cells[i] = unpack_from("<h" if width == 1 else "<i", body, at)[0]
            at += 2 * width
