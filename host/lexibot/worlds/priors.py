"""The setting `priors`: how often each meaning, or each state, comes up."""

import math
from itertools import accumulate
from typing import Any

from lexibot.errors import BadInput
from lexibot.settings.games import MAX_SIZE
from lexicore.games.priors import CERTAIN, Priors

MAX_RATIO = 1_000_000
_ROUNDING = 0.005  # of a share that is written with two decimals


def priors_text(given: Any) -> str:
    """Check priors, given as text or as numbers, and spell them in one way."""
    listed = given if isinstance(given, list) else str(given).strip("[], ").split(",")
    try:
        weights = [float(weight) for weight in listed]
    except (TypeError, ValueError, OverflowError):
        weights = []
    if not 2 <= len(weights) <= MAX_SIZE or not all(0 < weight < 1e15 for weight in weights):
        raise BadInput(
            f"priors must be 2 to {MAX_SIZE} numbers above 0, one for each meaning or state, as in"
            f" 0.9,0.1 or 9,1, not {given!r:.60}"
        )
    if max(weights) < 1 and abs(sum(weights) - 1) > _ROUNDING * len(weights) + 1e-9:
        raise BadInput(
            f"the priors add up to {sum(weights):g}; give shares that add up to 1,"
            " or weights as in 9,1"
        )
    if max(weights) > MAX_RATIO * min(weights):
        raise BadInput(f"one prior may be at most {MAX_RATIO:,} times another; raise the least")
    return ",".join(repr(weight).removesuffix(".0") for weight in weights)


def shares(priors: str) -> list[float]:
    """Return each one's chance."""
    weights = list(map(float, priors.split(",")))
    return [weight / math.fsum(weights) for weight in weights]


def check_count(priors: str | None, count: int, setting: str) -> None:
    """Refuse priors that are not one for each of the meanings, or states."""
    if priors and (given := len(shares(priors))) != count:
        raise BadInput(f"there are {given} priors and {count} {setting}; give one for each")


def build_priors(priors: str) -> Priors:
    """Return what draws with these chances in the core."""
    return Priors([round(total * CERTAIN) for total in accumulate(shares(priors))])
