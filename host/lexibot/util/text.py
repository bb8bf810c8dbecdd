"""Numbers and names as text for people."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from os.path import commonprefix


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


def listed(items: Sequence[object], joint: str = "and") -> str:
    """List all the items, as in "a, b and c"."""
    words = list(map(str, items))
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def shortened(names: Sequence[str], most: int = 16) -> list[str]:
    """Cut names to `most` characters, keeping the part that tells each from the others."""
    shared = dict.fromkeys(names, 0)  # how much of its start another name has too
    for pair in pairwise(sorted(shared)):
        for name in pair:
            shared[name] = max(shared[name], len(commonprefix(pair)))  # noqa: RUF071

    starts_differ = len({name[: most // 3] for name in names}) > 1
    head = most // 3 if starts_differ else 0

    def cut(name: str) -> str:
        if len(name) > most and shared[name] >= most - 1:
            name = f"{name[:head]}…{name[min(shared[name] - 2, len(name) + head + 1 - most) :]}"
        return name if len(name) <= most else name[: most - 1] + "…"

    cuts = {name: cut(name) for name in shared}
    uses = Counter(cuts.values())
    for place, (name, short) in enumerate(cuts.items()):
        if uses[short] > 1 and short != name:
            cuts[name] = f"{short[: most - 2 - len(str(place))]}…#{place}"
    return [cuts[name] for name in names]


def aligned(
    rows: Sequence[Sequence[str]], justify: Callable[[str, int], str] = str.ljust
) -> list[str]:
    """Lay a table out as lines of text, with two spaces between its columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(justify, row, widths)).rstrip() for row in rows]
