"""Runs a rule's source with a check around every value, index, store, call and choice."""

from array import array
from collections.abc import Callable
from inspect import signature
from types import MethodType
from typing import Any

from lexibot.rules.check.instrumentation import CHOICES, LARGEST, PROBE, instrumented
from lexibot.rules.errors import Flaw
from lexicore.agent import Agent
from lexicore.fixed import ONE, UNIT
from lexicore.generator import Generator
from lexicore.table import Table

MAX_TURNS = 1_000_000  # of `while` loops, between two choices

# Beyond these, the core's own arithmetic would leave 31 bits, or an entry its range.
_ARGUMENTS: dict[object, tuple[str, int, int]] = {
    Table.scale_row: ("factor", 0, UNIT),
    Table.scale_column: ("factor", 0, UNIT),
    Table.approach: ("rate", 0, UNIT),
    Table.randomise: ("spread", 0, UNIT),
    Generator.below: ("count", 1, 16384),
    Generator.wide_below: ("count", 1, LARGEST),
}
_SIGNATURES = {function: signature(function) for function in _ARGUMENTS}  # type: ignore[arg-type]
_OUTSIDE = "keeps state outside the integers and arrays that __init__ makes"


class Probe:
    """The instrumented source calls these methods, which raise a Flaw or let the value pass."""

    def __init__(self) -> None:
        self.learning = False  # False while robots are being built
        self.owned: dict[int, object] = {}  # by id: the robots, and all that they hold
        self.tables: set[int] = set()  # the ids of their tables' cells
        self._turns = 0

    def run(self, source: str, filename: str) -> dict[str, Any]:
        """The names that the source defines."""
        names: dict[str, Any] = {"__name__": filename, PROBE: self}
        exec(compile(instrumented(source), filename, "exec"), names)
        return names

    def value(self, value: Any) -> Any:
        if isinstance(value, int):
            if not -LARGEST - 1 <= value <= LARGEST:
                raise Flaw(f"overflows 31 bits with {value:,}; keep every step within ±{LARGEST:,}")
        elif isinstance(value, float):
            raise Flaw(f"uses a float, {value:g}; use integers")
        return value

    def computed(self, value: Any, repeats: bool) -> Any:
        if not isinstance(value, int | float):
            if self.learning:
                raise Flaw(f"allocates a new {type(value).__name__} while learning")
            if repeats and isinstance(value, array):
                raise Flaw('repeats an array, which a board cannot; write array("h", [0] * n)')
        return self.value(value)

    def named(self, value: Any) -> Any:
        """A name of the module's, read inside a function."""
        if self.learning and isinstance(value, array | list):
            raise Flaw(
                f"{_OUTSIDE}; a constant table must be a tuple, or an array in the class's body"
            )
        return value

    def read(self, value: Any) -> Any:
        if self.learning and isinstance(value, MethodType):
            raise Flaw("allocates while learning, by taking a method as a value; call it directly")
        return value

    def call(self, function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
        if isinstance(function, MethodType):
            self._check_method(function, arguments, named)
        elif isinstance(function, type) and self.learning:
            if not issubclass(function, int | range | Exception):
                raise Flaw(f"allocates a new {function.__name__} while learning; use __init__")
        elif self.learning and isinstance(getattr(function, "__self__", None), array | list):
            raise Flaw(f"allocates while learning, in {function.__name__}; sizes are fixed")
        return self.value(function(*arguments, **named))

    def _check_method(self, method: MethodType, arguments: Any, named: Any) -> None:
        if self.learning and id(method.__self__) not in self.owned:
            raise Flaw(f"{_OUTSIDE}: all robots would share this object")
        if method.__func__ in _ARGUMENTS:
            name, lowest, highest = _ARGUMENTS[method.__func__]
            given = _SIGNATURES[method.__func__].bind(None, *arguments, **named).arguments[name]
            if not lowest <= given <= highest:
                raise Flaw(
                    f"gives {method.__name__} the {name} {given:,};"
                    f" it must be from {lowest} to {highest:,}, or the result overflows"
                )

    def chosen(self, agent: object, hook: str, choice: Any) -> Any:
        if isinstance(agent, Agent):
            self._turns = 0
            lowest, counted = CHOICES[hook]
            count = getattr(agent, counted)
            if not (isinstance(choice, int) and lowest <= choice < count):
                allowed = f"0 to {count - 1}{', or NONE' if lowest else ''}"
                raise Flaw(f"{hook} returns {choice!r}, which is out of range: {allowed}")
        return choice

    def looping(self, condition: Any) -> Any:
        self._turns += 1
        if self._turns > MAX_TURNS:
            raise Flaw(f"this loop was still running after {MAX_TURNS:,} turns")
        return condition

    def within(self, target: Any) -> "_Guarded":
        return _Guarded((self, target))


class _Guarded(tuple[Probe, Any]):
    """Stands for an object while one of its attributes or items is read or written."""

    def __getattribute__(self, name: str) -> Any:
        _, target = self
        if isinstance(target, int | array) and name not in ("append", "extend"):
            raise Flaw(f"would not run on a board, whose {type(target).__name__} has no {name}")
        return getattr(target, name)

    def __setattr__(self, name: str, value: Any) -> None:
        probe, target = self
        if probe.learning:
            if id(target) not in probe.owned or name not in vars(target):
                raise Flaw(f"{_OUTSIDE}; give self.{name} its first value there")
            if not isinstance(vars(target)[name], int) or name in getattr(target, "FIXED", ()):
                raise Flaw(f"replaces {name}, which is fixed once the robot is built")
            if not isinstance(value, int):
                raise Flaw(f"stores a {type(value).__name__} in {name}, which holds an integer")
        setattr(target, name, probe.value(value))

    def __getitem__(self, index: Any) -> Any:
        _, target = self
        return target[_within_range(target, index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        probe, target = self
        if probe.learning and id(target) not in probe.owned:
            raise Flaw(f"{_OUTSIDE}: all robots would share this array")
        if isinstance(target, array) and target.typecode == "h" and isinstance(value, int):
            lowest = 0 if id(target) in probe.tables else -ONE - 1
            if not lowest <= value <= ONE:
                raise Flaw(f"stores {value:,} in an array that holds {lowest:,} to {ONE:,}")
        target[_within_range(target, index)] = probe.value(value)


def _within_range(items: Any, index: Any) -> Any:
    if isinstance(index, int) and not 0 <= index < len(items):
        raise Flaw(f"the index {index} is out of range: 0 to {len(items) - 1}")
    return index
