"""Numbers and names as text for people."""

import math
from collections.abc import Callable, Sequence


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 run" or "1,000 runs"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(share: float) -> str:
    """Write a share as a whole percentage, rounded down so that 100% means all."""
    return f"{math.floor(100 * share + 1e-9)}%"


def share(value: float) -> str:
    """Write a share as a percentage with one decimal. Only none gives 0%, and only all 100%."""
    return f"{value:.0%}" if value in (0, 1) else f"{min(0.999, max(0.001, value)):.1%}"


def duration(seconds: float) -> str:
    """Write a time in milliseconds."""
    milliseconds = 1000 * seconds
    return f"{milliseconds:.2g} ms" if milliseconds < 10 else f"{milliseconds:,.0f} ms"


def printable(text: str) -> str:
    """Escape control characters, so that a robot's words cannot steer the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def some(items: Sequence[str], most: int = 3) -> str:
    """List the first few items, and say how many more there are."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def aligned(
    rows: Sequence[Sequence[str]], justify: Callable[[str, int], str] = str.ljust
) -> list[str]:
    """Lay a table out as lines of text, with two spaces between its columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(justify, row, widths)).rstrip() for row in rows]
