"""Reads the times of recorded contacts, of which only the order matters."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal

# What trackers and simulators call the column, the surest first, and what they add to the name
_NAMES = ("(date)? ?time ?(stamp|step)?", "t|ts", "step|tick|frame|round|iteration|moment|clock")
_QUALIFIED = r"((sim|simulation|elapsed|unix) ?)?({})( ([mun]?s|secs?|seconds|min|utc|id|index))?"
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d{1,3})?")
_CLOCK = re.compile(r"\d{1,9}(:\d\d){1,2}([.,]\d+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def time_columns(heading: Sequence[str]) -> list[int]:
    """Return the column that holds the time, after any for the date; nothing if there is none."""
    names = [re.sub(r"[\W_]+", " ", cell.casefold()).strip() for cell in heading]
    for pattern in _NAMES:
        for column, name in enumerate(names):
            if re.fullmatch(_QUALIFIED.format(pattern), name):
                return [names.index("date"), column] if "date" in names else [column]
    return []


def instant(text: str) -> Decimal | None:
    """Return a number, a clock's time or an ISO date as a number; None for anything else."""
    if _NUMBER.fullmatch(text) or _CLOCK.fullmatch(text):
        parts = reversed(text.replace(",", ".").split(":"))
        return sum((Decimal(part) * 60**place for place, part in enumerate(parts)), Decimal())
    with suppress(ValueError):
        date = datetime.fromisoformat(text.removesuffix(" UTC").replace("/", "-"))
        return Decimal(date.replace(tzinfo=date.tzinfo or UTC).timestamp())
    return None


def maybe_thousands(texts: Collection[str]) -> str | None:
    """Return a time such as 1,200, if the others do not show whether it follows 2 or 999."""
    marked = [text for text in texts if not text.isdigit()]
    doubtful = 0 < len(marked) < len(texts) and all(map(_GROUPED.fullmatch, marked))
    return marked[0] if doubtful else None
