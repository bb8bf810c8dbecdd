"""The colours of pages, and each signal's, which is the same in the terminal."""

import colorsys

from lexicore.fixed import NONE

# Each in the light theme and in the dark. Not quite white, so that white stays white in both.
THEME = {
    "paper": ("#fffffe", "#14181f"),
    "wash": ("#f4f6f9", "#1f2630"),
    "line": ("#dde2e8", "#343d4a"),
    "muted": ("#5b6675", "#a3aebd"),
    "ink": ("#1c2430", "#e6eaf0"),
    "accent": ("#1f62b5", "#6fb1ff"),
    "good": ("#12744f", "#52c99a"),
    "bad": ("#b3401a", "#ff9470"),
}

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
