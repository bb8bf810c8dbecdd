"""What `lexibot flash` wrote down for this board."""

import json

from lexicore import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

PATH = "lexibot.json"


def load() -> "dict[str, Any]":
    """Empty on a board whose files were copied by hand."""
    try:
        with open(PATH) as file:
            config: dict[str, Any] = json.load(file)
    except (OSError, ValueError):
        return {}
    return config
