"""The tables that a robot keeps through a power cut: a line of JSON, then its state's arrays."""

import json
import os

from lexicore import TYPE_CHECKING, const

if TYPE_CHECKING:
    from lexicore.agent import Agent
    from lexicore.state import State

FORMAT = const(1)
PATH = "lexibot.tables"
_DRAFT = "lexibot.tables.new"


def save(rule: str, agent: "Agent", state: "State") -> None:
    """A save that fails, or is cut short, leaves the previous one whole."""
    header = {
        "format": FORMAT,
        "rule": rule,
        "rule_version": agent.VERSION,
        "rows": agent.table.rows,
        "columns": agent.table.columns,
        "words": state.words,
        "fingerprint": state.fingerprint(),
    }
    with open(_DRAFT, "wb") as file:
        file.write(json.dumps(header).encode() + b"\n")
        for cells in state.arrays:
            file.write(cells)
    os.rename(_DRAFT, PATH)
