"""Each signal's colour, the same in the terminal, on pages and in figures."""

import colorsys

from lexicore.fixed import NONE

# Dark enough to carry white text
_FIRST = ("#1f63b5", "#c9620e", "#0f8561", "#b8478f", "#6c56c4", "#8a6d1d", "#147f99", "#bb3535")
_GOLDEN = 0.381966  # of a turn: keeps each further hue far from those before


def signal_colour(signal: int) -> str:
    """Return a signal's colour as #rrggbb. NONE is grey."""
    if signal == NONE:
        return "#7b8594"
    if signal < len(_FIRST):
        return _FIRST[signal]
    parts = colorsys.hls_to_rgb(signal * _GOLDEN % 1, 0.28 + 0.06 * (signal % 3), 0.55)
    return "#" + bytes(round(255 * part) for part in parts).hex()
