"""Lays the core's plain objects out in memory, as a C compiler would lay out structs."""

import hashlib
import inspect
from array import array
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexibot.rules.guard.holdings import Bounds, bounds_of
from lexicore.games.game import Score
from lexicore.generator import Generator
from lexicore.table import Table
from lexicore.wire.messages import MAX_SIZE

ALIGNMENT = 16
WORD = 8  # an integer attribute; a run's count of exchanges outgrows 32 bits
_SIZELESS = (Generator, Score)  # their arrays are as long at any size of table


@dataclass(frozen=True)
class Field:
    """One attribute of an object, and its place in memory."""

    name: str
    offset: int
    # None for an integer; an array's type code; or the layout of an object, or of a list's items
    item: "str | Layout | None"
    # None for a single value; VARYING for a `Span`; else the length of an array
    length: int | None
    bounds: Bounds = (0, 0)  # of what a user's rule may store in an array
    fixed: bool = False  # whether it is an integer that cannot be assigned


VARYING = -1


class Span(NamedTuple):
    """The words that stand in an object for an array or a list that lies elsewhere."""

    address: int
    length: int
    lowest: int
    highest: int


_SPAN_BYTES = WORD * len(Span._fields)


class Union:
    """The class in the layout of a list's items, if they differ.

    Its fields are the items' own layouts, all at one place. The first word says which one holds.
    """


@dataclass(frozen=True)
class Layout:
    """Where an object's attributes lie in memory. Equal layouts run the same machine code."""

    cls: type
    constants: tuple[tuple[str, int], ...]
    fields: tuple[Field, ...]
    size: int

    def field(self, name: str) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)

    def words(self) -> list[str]:
        """Name each word of an object that holds only words: "name[2]" in an array, "" if idle."""
        names = [""] * (self.size // WORD)
        for field in self.fields:
            for index in range(field.length or 1):
                name = f"{field.name}[{index}]" if field.length else field.name
                names[field.offset // WORD + index] = name
        return names

    def declares(self, flag: str) -> bool:
        """Whether this class attribute is true of the object, or of any that it holds."""
        inner = (field.item for field in self.fields if isinstance(field.item, Layout))
        return getattr(self.cls, flag, False) or any(layout.declares(flag) for layout in inner)


def layout_of(owner: object, *, any_size: bool = False) -> Layout:
    """Work out an object's layout. Its FIXED attributes become constants, and take no room.

    A layout for `any_size` has no constants, and all its arrays vary. Code for any size stops at
    MAX_SIZE, so a larger table of a rule's own keeps its constants.
    """
    if isinstance(owner, Table) and max(owner.rows, owner.columns) > MAX_SIZE:
        any_size = False
    fixed = getattr(owner, "FIXED", ())
    constant = () if any_size else fixed
    all_vary = any_size and not isinstance(owner, _SIZELESS)
    fields = []
    size = 0
    for name, value in sorted(vars(owner).items(), key=lambda pair: not isinstance(pair[1], int)):
        if name in constant:
            continue
        if isinstance(value, int):
            fields.append(Field(name, size, None, None, fixed=name in fixed))
            size += WORD
            continue
        size = _aligned(size)
        if name in getattr(owner, "VARYING", ()) or (all_vary and isinstance(value, array)):
            item = value.typecode if isinstance(value, array) else _layout_of_each(value, any_size)
            fields.append(Field(name, size, item, VARYING))
            size += _SPAN_BYTES
        elif isinstance(value, array):
            fields.append(Field(name, size, value.typecode, len(value), bounds_of(value)))
            size += len(value) * value.itemsize
        else:
            inner = layout_of(value, any_size=any_size)
            fields.append(Field(name, size, inner, None))
            size += inner.size
    constants = tuple((name, getattr(owner, name)) for name in constant)
    return Layout(type(owner), constants, tuple(fields), _aligned(size))


def _layout_of_each(items: list[object], any_size: bool) -> Layout:
    """Work out one layout for all of a list's items. Those of one class must be built alike."""
    samples = {type(item): item for item in items}.values()
    kinds = sorted((layout_of(sample, any_size=any_size) for sample in samples), key=signature)
    if len(kinds) == 1:
        return kinds[0]
    fields = tuple(Field(str(number), ALIGNMENT, kind, None) for number, kind in enumerate(kinds))
    return Layout(Union, (), fields, ALIGNMENT + max(kind.size for kind in kinds))


def _member(union: Layout, owner: object) -> tuple[int, Layout]:
    """Find the number and the layout of the union's member that describes this object."""
    kinds: list[Any] = [field.item for field in union.fields]
    return next((number, kind) for number, kind in enumerate(kinds) if kind.cls is type(owner))


def _aligned(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT


@cache
def signature(layout: Layout) -> str:
    """Name the layout alike in every process. A user's rule has its hash in its module's name."""
    fields = [
        replace(field, item=signature(field.item)) if isinstance(field.item, Layout) else field
        for field in layout.fields
    ]
    lineage = [f"{cls.__module__}.{cls.__qualname__}" for cls in inspect.getmro(layout.cls)]
    return hashlib.sha256(repr((lineage, layout.constants, fields)).encode()).hexdigest()[:16]


def _extent(owner: object, layout: Layout) -> int:
    """The bytes that the VARYING attributes of the object and of its parts point to."""
    if layout.cls is Union:
        return _extent(owner, _member(layout, owner)[1])
    total = 0
    for field in layout.fields:
        value = getattr(owner, field.name)
        if field.length == VARYING:
            total += _aligned(len(value) * _item_size(field, value))
        if isinstance(field.item, Layout):
            total += sum(_extent(part, field.item) for part in _parts(field, value))
    return total


def _item_size(field: Field, items: Any) -> int:
    return field.item.size if isinstance(field.item, Layout) else int(items.itemsize)


def _parts(field: Field, value: Any) -> Any:
    return [value] if field.length is None else value


class Image:
    """A copy of an object, and of all that it holds, for compiled code to work on.

    If it holds a user's rule, the second half of `memory` keeps the first as it was built.
    """

    def __init__(self, owner: object, layout: Layout | None = None) -> None:
        self.layout = layout or layout_of(owner)
        size = self.layout.size + _extent(owner, self.layout)
        halves = 2 if self.layout.declares("GUARDED") else 1
        # The margin keeps two threads' images out of one cache line.
        self.memory = np.zeros(halves * size + 128, np.uint8)[64:-64]
        self._arrays: dict[int, NDArray[Any]] = {}
        self._originals: list[tuple[Any, str, NDArray[Any]]] = []  # owner, attribute and copy
        self._address = self.memory.ctypes.data
        self._used = self.layout.size
        self._copy(owner, self.layout, self.memory)
        self.memory[-size:] = self.memory[:size]

    def array(self, original: "array[int]") -> NDArray[Any]:
        """The image's copy of one of the object's arrays."""
        return self._arrays[id(original)]

    def copy_back(self) -> None:
        """Give the object all that compiled code has made of its copy."""
        for owner, name, copy in self._originals:
            if isinstance(original := getattr(owner, name), array):
                np.asarray(original)[:] = copy
            else:
                setattr(owner, name, int(copy[0]))

    def _copy(self, owner: object, layout: Layout, memory: NDArray[np.uint8]) -> None:
        if layout.cls is Union:
            memory[:WORD].view(np.int64)[0], layout = _member(layout, owner)
            memory = memory[ALIGNMENT:]
        for field in layout.fields:
            value = getattr(owner, field.name)
            place = memory[field.offset :]
            if field.item is None:
                (copy := place[:WORD].view(np.int64))[0] = value
                if not field.fixed:
                    self._originals.append((owner, field.name, copy))
            elif field.length == VARYING:
                block = self.memory[self._used :]
                span = Span(self._address + self._used, len(value), *bounds_of(value))
                place[:_SPAN_BYTES].view(np.int64)[:] = span
                self._used += _aligned(len(value) * _item_size(field, value))
                self._copy_items(value, field.item, block)
            else:
                self._copy_items(_parts(field, value), field.item, place)
            if isinstance(value, array):
                self._originals.append((owner, field.name, self.array(value)))

    def _copy_items(self, items: Any, item: str | Layout, memory: NDArray[np.uint8]) -> None:
        if isinstance(item, Layout):
            for index, inner in enumerate(items):
                self._copy(inner, item, memory[index * item.size :])
        else:
            copy = memory[: len(items) * items.itemsize].view(item)
            copy[:] = np.asarray(items)
            self._arrays[id(items)] = copy
