"""What `lexibot flash` wrote down for this board."""

import json

from lexicore import TYPE_CHECKING
from lexicore.wire import paths

if TYPE_CHECKING:
    from typing import Any


def load() -> "dict[str, Any]":
    """The settings; none on a board whose files were copied by hand."""
    try:
        with open(paths.CONFIG) as file:
            config: dict[str, Any] = json.load(file)
    except (OSError, ValueError):
        return {}
    return config
