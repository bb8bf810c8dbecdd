"""Compiles a function over one of the core's objects, and keeps the machine code on disk."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba

import lexicore
from lexibot.simulator.jit.layout import Layout, signature
from lexibot.simulator.jit.pipelines import Packed, Unrolled, Vectorised
from lexicore.games.lexicon import LexiconGame
from lexicore.kernels import SHORT_LINE


@cache
def _sources_hash() -> str:
    folders = (Path(lexicore.__file__).parent, Path(__file__).parent)
    sources = sorted(path for folder in folders for path in folder.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]


@cache
def compiled(function: Callable[..., None], layout: Layout) -> Any:
    """The function for objects of this layout. It releases the GIL, and may not allocate."""
    assert inspect.isfunction(function)
    copy = FunctionType(function.__code__, function.__globals__)
    # numba's cache watches only the function's own file, but keeps each name apart.
    copy.__qualname__ = f"{function.__name__}_{signature(layout)}_{_sources_hash()}"
    pipeline = _pipeline_for(layout)
    return numba.njit(
        copy, cache=True, nogil=True, error_model="numpy", pipeline_class=pipeline, _nrt=False
    )


def _pipeline_for(layout: Layout) -> type:
    longest = _longest_line(layout)
    if longest > SHORT_LINE:
        return Vectorised
    # `oneway` reads a row straight after storing one entry of it, which stalls a vector load.
    return Packed if longest <= 8 and layout.cls is LexiconGame else Unrolled


def _longest_line(layout: Layout) -> int:
    inner = [_longest_line(field.item) for field in layout.fields if isinstance(field.item, Layout)]
    return max([0, *inner, *(size for _, size in layout.constants)])
