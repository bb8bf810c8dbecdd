"""95% confidence intervals."""

import math
from typing import Any

Z = 1.959964


def share_interval(successes: int, total: int) -> tuple[float, float]:
    """Wilson's interval, which stays sound at 0 and 100%."""
    centre = (successes + Z**2 / 2) / (total + Z**2)
    half = Z * math.sqrt(successes * (total - successes) / total + Z**2 / 4) / (total + Z**2)
    return (centre - half if successes else 0.0, centre + half if successes < total else 1.0)


def median_interval(ordered: Any) -> tuple[float, float]:
    """From the order statistics of sorted values, whatever their distribution."""
    rank = max(0, math.floor((len(ordered) - Z * math.sqrt(len(ordered))) / 2) - 1)
    return float(ordered[rank]), float(ordered[-1 - rank])
