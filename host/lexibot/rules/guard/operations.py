"""The checked operations that a rewritten rule calls.

CPython runs them as they stand, and numba compiles them. The exceptions are the primitives and
the refusals, which `simulator.jit.primitives` implements: a compiled refusal has no words.
"""

from array import array
from collections.abc import Callable
from typing import Any, TypeVar

from lexibot.rules.errors import Flaw
from lexibot.rules.guard.holdings import (
    CONSTANT,
    LARGEST,
    OUTSIDE,
    SMALLEST,
    bounds_of,
    changed,
    snapshot,
)

MAX_TURNS = 1_000_000  # of all the loops in one call of a function

_Refusal = TypeVar("_Refusal", bound=Callable[..., None])
REFUSALS: list[Callable[..., None]] = []


def refusal(function: _Refusal) -> _Refusal:
    """Mark a function that does nothing but raise a Flaw."""
    REFUSALS.append(function)
    return function


# Primitives


def number(value: Any) -> int:
    """An integer as it is, and a boolean as 0 or 1."""
    if isinstance(value, int):
        return +value
    kind = "None" if value is None else f"a {type(value).__name__}"
    raise Flaw(f"uses {kind} where it needs an integer")


def widened(value: Any) -> Any:
    """Any value as it is; compiled, a boolean becomes an integer."""
    return value


def assigned(value: Any) -> Any:
    """The value of a variable that holds None until it is first assigned."""
    if value is None:
        raise Flaw("reads a variable that has no value yet")
    return value


def holds(items: Any, value: int) -> bool:
    """Whether a rule may store this value in the array."""
    lowest, highest = bounds_of(items)
    return lowest <= value <= highest


def state_of(robot: object) -> Any:
    """A value that differs once the robot has changed."""
    return snapshot(robot)


# Refusals


@refusal
def _overflows(value: int) -> None:
    raise Flaw(f"overflows 31 bits with {value:,}; keep every step within ±{LARGEST:,}")


@refusal
def _outgrows() -> None:
    raise Flaw(f"overflows 31 bits; keep every step within ±{LARGEST:,}")


@refusal
def _shifts_backwards(count: int) -> None:
    raise Flaw(f"shifts by {count:,}; the count cannot be negative")


@refusal
def _takes_a_root(exponent: int) -> None:
    raise Flaw(f"raises to the power {exponent:,}, which gives a float")


@refusal
def _misses(index: int, length: int) -> None:
    raise Flaw(f"the index {index} is out of range: 0 to {length - 1}")


@refusal
def _cannot_hold(items: Any, value: int) -> None:
    lowest, highest = bounds = bounds_of(items)
    if bounds == CONSTANT:
        raise Flaw(f"{OUTSIDE}: all robots would share this array")
    raise Flaw(f"stores {value:,} in an array that holds {lowest:,} to {highest:,}")


@refusal
def _chooses_badly(choice: int, lowest: int, count: int) -> None:
    allowed = f"0 to {count - 1}{', or NONE' if lowest else ''}"
    raise Flaw(f"returns {choice}, which is out of range: {allowed}")


@refusal
def no_choice() -> None:
    raise Flaw("returns None, and must return its choice")


@refusal
def _never_ends() -> None:
    raise Flaw(f"this loop was still running after {MAX_TURNS:,} turns")


@refusal
def _changes_the_robot(before: Any, after: Any) -> None:
    raise Flaw(f"this hook changes {changed(before, after)}; scoring must only read")


# Operations


def fit(value: int) -> int:
    if (value < SMALLEST) | (value > LARGEST):
        _overflows(value)
    return value


def shifted_left(value: int, count: int) -> int:
    if count < 0:
        _shifts_backwards(count)
    if count > 31 and value != 0:
        _outgrows()
    return fit(value << (count & 31))


def shifted_right(value: int, count: int) -> int:
    if count < 0:
        _shifts_backwards(count)
    return value >> (count if count < 31 else 31)


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        _takes_a_root(exponent)
    result = 1
    # By the 32nd power, any base but 0, 1 and -1 has overflowed.
    for _ in range(exponent if exponent < 32 else 32 + (exponent & 1)):
        result = fit(result * base)
    return result


def load(items: Any, index: int) -> Any:
    if (index < 0) | (index >= len(items)):
        _misses(index, len(items))
    return items[index]


def store(items: Any, index: int, value: int) -> None:
    if (index < 0) | (index >= len(items)):
        _misses(index, len(items))
    if not holds(items, value):
        _cannot_hold(items, value)
    items[index] = value


def chosen(choice: int, lowest: int, count: int) -> int:
    if (choice < lowest) | (choice >= count):
        _chooses_badly(choice, lowest, count)
    return choice


def turned(turns: int) -> int:
    """Count one more turn of a loop."""
    if turns >= MAX_TURNS:
        _never_ends()
    return turns + 1


def unchanged(robot: object, before: Any) -> None:
    """Only the host scores, so a hook that changed the robot would part it from its twin."""
    after = state_of(robot)
    if after != before:
        _changes_the_robot(before, after)


# While a robot is built, which is never compiled


def built(value: Any) -> Any:
    """Any value but a float or a large integer."""
    if isinstance(value, float):
        raise Flaw(f"uses a float, {value:g}; use integers")
    if isinstance(value, int):
        fit(value)
    return value


def multiplied(value: Any) -> Any:
    if isinstance(value, array):
        raise Flaw('repeats an array, which a board cannot; write array("h", [0] * n)')
    return built(value)


def stepped(items: Any) -> Any:
    if not isinstance(items, list | range):
        raise Flaw("slices with a step, which a board can do only to a list")
    return items
