"""What a measure is, and those that every game has.

One declaration puts a measure in a run's summary and report, in the CSV files, in a sweep's store
and in the statistics of many runs. Its value comes from the `Score` that the core's game fills in.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from lexibot.util.text import share


class Measure(NamedTuple):
    """A number that describes a finished run: a count, or with `out_of` a share from 0 to 1."""

    name: str  # of its column
    label: str  # for people
    held_in: str = ""  # the integer of the score that holds it, if that has another name
    out_of: str = ""
    total: str = ""  # if the statistics sum it over the runs, their key; others get a mean
    version: int = 1  # raise it when the same run would give another value
    rule: str = ""  # in a mixed team, the rule whose robots it describes
    is_answer: bool = False  # 1 for yes and 0 for no; a run's verdict gives it in words

    def value(self, integer: Callable[[str], Any]) -> Any:
        """Read the measure from a score, or from arrays of scores. An unknown count is NONE."""
        count = integer(self.held_in or self.name)
        return count / integer(self.out_of) if self.out_of else count

    @property
    def title(self) -> str:
        """Its label, with the rule that it describes, if any."""
        return f"{self.label}: {self.rule}" if self.rule else self.label

    @property
    def statistic(self) -> str:
        """Its key in the statistics of many runs."""
        return self.total or f"mean_{self.name}"

    def worded(self, value: float) -> str:
        """Format a value of this measure for people."""
        if self.out_of:
            return share(value)
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def rule_table(measures: Iterable[Measure], value: Callable[[Measure], Any]) -> list[list[str]]:
    """Word a mixed team's results as headings and a row for each rule; else return no rows."""
    rules: dict[str, dict[str, str]] = {}
    for measure in (measure for measure in measures if measure.rule):
        cell = "unknown" if value(measure) is None else measure.worded(value(measure))
        rules.setdefault(measure.rule, {"Rule": measure.rule})[measure.label] = cell
    rows = list(rules.values())
    return [*map(list, rows[:1]), *(list(row.values()) for row in rows)]


EXCHANGES = Measure("exchanges", "Exchanges", total="exchanges")
SOLVED_AT = Measure("solved_at", "Exchanges until solved")
ROUNDS = Measure("rounds", "Rounds")
EFFICIENCY = Measure("efficiency", "Efficiency", "right", "chances")
