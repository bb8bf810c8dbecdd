"""Lays the core's plain objects out in memory, as a C compiler would lay out structs."""

import hashlib
import inspect
from array import array
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

ALIGNMENT = 16
WORD = 8  # an integer attribute; a run's count of exchanges outgrows 32 bits


@dataclass(frozen=True)
class Field:
    name: str
    offset: int
    # None for an integer; an array's type code; or the layout of an object, or of a list's items
    item: "str | Layout | None"
    # None for a single value; VARYING for a pointer and a length; else the length of an array
    length: int | None


VARYING = -1


@dataclass(frozen=True)
class Layout:
    """Objects with equal layouts can run the same machine code."""

    cls: type
    constants: tuple[tuple[str, int], ...]
    fields: tuple[Field, ...]
    size: int

    def field(self, name: str) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)


def layout_of(owner: object) -> Layout:
    fixed = getattr(owner, "FIXED", ())
    fields = []
    size = 0
    for name, value in sorted(vars(owner).items(), key=lambda pair: not isinstance(pair[1], int)):
        if name in fixed:
            continue
        if isinstance(value, int):
            fields.append(Field(name, size, None, None))
            size += WORD
            continue
        size = _aligned(size)
        if name in getattr(owner, "VARYING", ()):
            item = value.typecode if isinstance(value, array) else layout_of(value[0])
            fields.append(Field(name, size, item, VARYING))
            size += 2 * WORD
        elif isinstance(value, array):
            fields.append(Field(name, size, value.typecode, len(value)))
            size += len(value) * value.itemsize
        else:
            inner = layout_of(value)
            fields.append(Field(name, size, inner, None))
            size += inner.size
    constants = tuple((name, getattr(owner, name)) for name in fixed)
    return Layout(type(owner), constants, tuple(fields), _aligned(size))


def _aligned(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT


@cache
def signature(layout: Layout) -> str:
    """Names the layout across processes. A user's rule has its hash in its module's name."""
    fields = [
        (f.name, f.offset, f.length, signature(f.item) if isinstance(f.item, Layout) else f.item)
        for f in layout.fields
    ]
    lineage = [f"{cls.__module__}.{cls.__qualname__}" for cls in inspect.getmro(layout.cls)]
    return hashlib.sha256(repr((lineage, layout.constants, fields)).encode()).hexdigest()[:16]


class Image:
    """A copy of an object, and of all that it holds, for compiled code to work on."""

    def __init__(self, owner: object) -> None:
        self.layout = layout_of(owner)
        self._blocks: list[NDArray[np.uint8]] = []
        self._arrays: dict[int, NDArray[Any]] = {}
        self.memory = self._allocate(self.layout.size)
        self._copy(owner, self.layout, self.memory)

    def array(self, original: "array[int]") -> NDArray[Any]:
        """The image's copy of one of the object's arrays."""
        return self._arrays[id(original)]

    def _allocate(self, size: int) -> NDArray[np.uint8]:
        # The margin keeps two threads' images out of one cache line.
        self._blocks.append(np.zeros(size + 128, np.uint8))
        return self._blocks[-1][64 : 64 + size]

    def _copy(self, owner: object, layout: Layout, memory: NDArray[np.uint8]) -> None:
        for field in layout.fields:
            value = getattr(owner, field.name)
            place = memory[field.offset :]
            if field.item is None:
                place[:WORD].view(np.int64)[0] = value
            elif field.length == VARYING:
                item_size = field.item.size if isinstance(field.item, Layout) else value.itemsize
                block = self._allocate(len(value) * item_size)
                place[: 2 * WORD].view(np.int64)[:] = block.ctypes.data, len(value)
                self._copy_items(value, field.item, block)
            else:
                self._copy_items([value] if field.length is None else value, field.item, place)

    def _copy_items(self, items: Any, item: str | Layout, memory: NDArray[np.uint8]) -> None:
        if isinstance(item, Layout):
            for index, inner in enumerate(items):
                self._copy(inner, item, memory[index * item.size :])
        else:
            copy = memory[: len(items) * items.itemsize].view(item)
            copy[:] = np.asarray(items)
            self._arrays[id(items)] = copy
