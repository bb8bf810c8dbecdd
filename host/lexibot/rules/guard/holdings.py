"""What a robot holds once it is built, and what a rule may store there."""

import weakref
from array import array
from collections.abc import Iterator
from inspect import isroutine
from typing import Any

from lexibot.rules.errors import Flaw

SMALLEST, LARGEST = -(2**30), 2**30 - 1  # beyond these, a board allocates
OUTSIDE = "keeps state outside the integers and arrays that __init__ makes"

Bounds = tuple[int, int]
CONSTANT: Bounds = (1, 0)  # no value fits
_BY_TYPECODE = {"h": (-32768, 32767), "i": (SMALLEST, LARGEST)}

_sealed: dict[int, Bounds] = {}  # by id, since arrays have no attributes and no hash


def is_part(value: object) -> bool:
    """Tell whether a robot can hold this object, as it holds its table."""
    return hasattr(value, "__dict__") and not (isinstance(value, type) or isroutine(value))


def holdings(owner: object) -> Iterator[tuple[Any, str, Any]]:
    """Yield the owner, name and value of each attribute of the object and of its parts."""
    for name, value in vars(owner).items():
        yield owner, name, value
        if is_part(value):
            yield from holdings(value)


def snapshot(owner: object) -> dict[str, Any]:
    """Copy the object's state, without what its class declares as SCRATCH."""
    return {
        name: snapshot(value) if is_part(value) else value if isinstance(value, int) else value[:]
        for name, value in vars(owner).items()
        if name not in getattr(owner, "SCRATCH", ())
    }


def changed(before: dict[str, Any], after: dict[str, Any]) -> str | None:
    """Name the first attribute in which two snapshots differ."""
    return next((name for name in before if before[name] != after[name]), None)


def bounds_of(items: Any) -> Bounds:
    """Return the lowest and the highest value that a rule may store in this array."""
    return _sealed.get(id(items)) or _BY_TYPECODE.get(
        getattr(items, "typecode", ""), (SMALLEST, LARGEST)
    )


def seal(held: object, bounds: Bounds) -> None:
    """Limit the values that an array may hold, or let only an object's integers change."""
    if id(held) not in _sealed:
        weakref.finalize(held, _sealed.pop, id(held))
    _sealed[id(held)] = bounds


def seal_robot(robot: object) -> None:
    """Check that all which a new robot holds can be saved and compiled, and seal it."""
    seal(robot, CONSTANT)
    for owner, name, value in holdings(robot):
        if isroutine(getattr(type(owner), name, None)):
            raise Flaw(f"{name} is also the name of a method; give it another", about=name)
        if isinstance(value, int):
            if not SMALLEST <= value <= LARGEST:
                raise Flaw(f"{name} overflows 31 bits; keep it within ±{LARGEST:,}", about=name)
            continue
        if not (is_part(value) or (isinstance(value, array) and value.typecode in _BY_TYPECODE)):
            kind = f'array("{value.typecode}")' if isinstance(value, array) else repr(value)
            problem = f'{name} is {kind:.30}; state is integers, array("h") and array("i")'
            raise Flaw(problem, about=name)
        if name in (*getattr(owner, "FIXED", ()), *getattr(owner, "UNSAVED", ())):
            raise Flaw(f"{name} would not be saved; only integers can be FIXED", about=name)
        if id(value) in _sealed:
            raise Flaw(f"{name} is shared with another attribute or another robot", about=name)
        seal(value, CONSTANT if is_part(value) else _bounds(owner, name, value))


def _bounds(owner: Any, name: str, items: "array[int]") -> Bounds:
    """Return what may be stored in an array, and check that the core's own are as it made them."""
    declared = owner.core_arrays() if hasattr(owner, "core_arrays") else {}
    made = items.typecode, len(items), _BY_TYPECODE[items.typecode]
    typecode, length, (lowest, highest) = declared.get(name, made)
    if (typecode, length) != made[:2]:
        raise Flaw(f"{name} is the core's own, and cannot be replaced or resized", about=name)
    if items and not lowest <= min(items) <= max(items) <= highest:
        raise Flaw(f"{name} must hold values from {lowest:,} to {highest:,}", about=name)
    return lowest, highest


def set_attribute(owner: object, name: str, value: object) -> None:
    """Store an attribute, unless sealing forbids it: the `__setattr__` of guarded classes.

    numba refuses the same stores as it compiles.
    """
    if id(owner) in _sealed:
        if name not in vars(owner):
            raise Flaw(f"{OUTSIDE}; give self.{name} its first value there")
        if not isinstance(vars(owner)[name], int) or name in getattr(owner, "FIXED", ()):
            raise Flaw(f"replaces {name}, which is fixed once the robot is built")
    object.__setattr__(owner, name, value)
