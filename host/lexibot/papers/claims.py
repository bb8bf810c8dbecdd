"""Estimates with their 95% intervals, and the claims that they decide."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lexibot.measures.statistics import Estimate, Z, median_interval, share_interval


def percentage(happened: NDArray[np.bool_]) -> Estimate:
    """Estimate the percentage of runs in which something happened."""
    low, high = share_interval(int(happened.sum()), len(happened))
    return Estimate(100 * int(happened.sum()) / len(happened), 100 * low, 100 * high)


def median(values: NDArray[Any]) -> Estimate | None:
    """Estimate the median; None if there are too few values for an interval."""
    interval = median_interval(values)
    return Estimate(float(np.median(values)), *interval) if interval else None


def lead(first: NDArray[Any], second: NDArray[Any]) -> Estimate:
    """Estimate by how many points the first shares exceed the second.

    The last axis runs over seeds.
    All cells play the same seeds, so the seed is the unit that is independent.
    """
    ahead, behind = (100 * np.atleast_2d(cells).mean(axis=0) for cells in (first, second))
    # One invented seed at each extreme, or a few runs that agree would look like certainty.
    padded = np.append(ahead - behind, [-100, 100])
    half = Z * padded.std() / np.sqrt(len(padded))
    value = float(np.mean(ahead - behind))
    low, high = np.clip([padded.mean() - half, padded.mean() + half], -100, 100)  # no lead is more
    return Estimate(value, float(low), float(high))


@dataclass(frozen=True)
class Claim:
    """What a paper says, and the measurement that must exceed `bar` if it is so."""

    statement: str
    test: str
    measured: Estimate
    bar: float
    unit: str
    note: str = ""
    chose_reading: bool = False  # our reading was picked to fit it, so holding proves little

    @property
    def verdict(self) -> Literal["holds", "fails", "undecided"]:
        """Whether the claim holds. It is undecided while the interval reaches across the bar."""
        if self.measured.low > self.bar:
            return "holds"
        return "fails" if self.measured.high <= self.bar else "undecided"

    @property
    def evidence(self) -> str:
        """The measurement and the bar, in words."""
        value, low, high = self.measured
        return (
            f"{value:.1f}{self.unit} (95% interval {low:.1f} to {high:.1f});"
            f" must exceed {self.bar:g}{self.unit}"
        )

    @property
    def remarks(self) -> str:
        """What a reader should know before trusting the verdict; it may be empty."""
        circular = "Used to choose our reading, so this is no independent check."
        return f"{circular if self.chose_reading else ''} {self.note}".strip()

    def summary(self) -> dict[str, Any]:
        """Return the claim and its verdict as `--json` prints them."""
        return {
            **vars(self),
            "measured": self.measured._asdict(),
            "unit": self.unit.strip(),
            "verdict": self.verdict,
            "holds": self.verdict == "holds",
        }


def in_most_runs(statement: str, test: str, happened: NDArray[np.bool_], note: str = "") -> Claim:
    """Make a claim that holds if something happened in more than half of the runs."""
    return Claim(statement, f"Runs in which {test}", percentage(happened), 50, "%", note)
