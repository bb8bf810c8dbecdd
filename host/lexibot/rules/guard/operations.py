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
    """Return an integer as it is, and a boolean as 0 or 1. Refuse anything else."""
    if isinstance(value, int):
        return +value
    kind = "None" if value is None else f"a {type(value).__name__}"
    raise Flaw(f"uses {kind} where it needs an integer")


def widened(value: Any) -> Any:
    """Return the value. In compiled code, a boolean becomes an integer."""
    return value


def assigned(value: Any) -> Any:
    """Return a variable's value, and refuse the None that it holds until it is first assigned."""
    if value is None:
        raise Flaw("reads a variable that has no value yet")
    return value


def holds(items: Any, value: int) -> bool:
    """Whether a rule may store this value in the array."""
    lowest, highest = bounds_of(items)
    return lowest <= value <= highest


def state_of(robot: object) -> Any:
    """Return a value that differs once the robot has changed."""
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
    """Refuse a hook that should choose, and has returned nothing."""
    raise Flaw("returns None, and must return its choice")


@refusal
def _never_ends() -> None:
    raise Flaw(f"this loop was still running after {MAX_TURNS:,} turns")


@refusal
def _changes_the_robot(before: Any, after: Any) -> None:
    raise Flaw(f"this hook changes {changed(before, after)}; scoring must only read")


# Operations


def fit(value: int) -> int:
    """Return the value, if it fits in 31 bits."""
    if (value < SMALLEST) | (value > LARGEST):
        _overflows(value)
    return value


def shifted_left(value: int, count: int) -> int:
    """Compute `value << count`, if it fits in 31 bits."""
    if count < 0:
        _shifts_backwards(count)
    if count > 31 and value != 0:
        _outgrows()
    return fit(value << (count & 31))


def shifted_right(value: int, count: int) -> int:
    """Compute `value >> count` alike on every runtime, however large the count."""
    if count < 0:
        _shifts_backwards(count)
    return value >> (count if count < 31 else 31)


def power(base: int, exponent: int) -> int:
    """Compute `base ** exponent`, if it is an integer that fits in 31 bits."""
    if exponent < 0:
        _takes_a_root(exponent)
    result = 1
    # By the 32nd power, any base but 0, 1 and -1 has overflowed.
    for _ in range(exponent if exponent < 32 else 32 + (exponent & 1)):
        result = fit(result * base)
    return result


def load(items: Any, index: int) -> Any:
    """Read an item, if its index is in range. A negative index is not."""
    if (index < 0) | (index >= len(items)):
        _misses(index, len(items))
    return items[index]


def store(items: Any, index: int, value: int) -> None:
    """Write an item, if its index is in range and the array may hold the value."""
    if (index < 0) | (index >= len(items)):
        _misses(index, len(items))
    if not holds(items, value):
        _cannot_hold(items, value)
    items[index] = value


def chosen(choice: int, lowest: int, count: int) -> int:
    """Return a hook's answer, if it is in range."""
    if (choice < lowest) | (choice >= count):
        _chooses_badly(choice, lowest, count)
    return choice


def turned(turns: int) -> int:
    """Count one more turn of a loop."""
    if turns >= MAX_TURNS:
        _never_ends()
    return turns + 1


def unchanged(robot: object, before: Any) -> None:
    """Refuse a scoring hook that has changed the robot.

    Only the host scores, so such a hook would part the robot from its twin.
    """
    after = state_of(robot)
    if after != before:
        _changes_the_robot(before, after)


# While a robot is built, which is never compiled


def built(value: Any) -> Any:
    """Return the value, unless it is a float or too large an integer."""
    if isinstance(value, float):
        raise Flaw(f"uses a float, {value:g}; use integers")
    if isinstance(value, int):
        fit(value)
    return value


def multiplied(value: Any) -> Any:
    """Return a product as `built` does, unless it is a repeated array."""
    if isinstance(value, array):
        raise Flaw('repeats an array, which a board cannot; write array("h", [0] * n)')
    return built(value)


def stepped(items: Any) -> Any:
    """Return what is to be sliced with a step, if a board can do that."""
    if not isinstance(items, list | range):
        raise Flaw("slices with a step, which a board can do only to a list")
    return items
