"""Compiles a function over one of the core's objects, unless the cache has its machine code."""

import atexit
import sys
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numba
from llvmlite.binding import ffi

from lexibot.errors import BadInput
from lexibot.simulator.background import compile_aside, is_compiling
from lexibot.simulator.jit.cache import CodeCache
from lexibot.simulator.jit.fingerprint import fingerprint
from lexibot.simulator.jit.layout import Layout
from lexibot.simulator.jit.lines import LANES
from lexibot.simulator.jit.pipelines import Compact, Packed, Unrolled, Vectorised, conditional_moves


class Compiled:
    """A function for objects of one layout. Its first call compiles it, or loads its code."""

    def __init__(self, function: Callable[..., None], layout: Layout) -> None:
        name = fingerprint(function, layout)
        copy = FunctionType(function.__code__, function.__globals__)
        copy.__qualname__ = f"{function.__name__}_{name}"  # LLVM's symbols are process-wide
        pipeline = _pipeline_for(layout)
        self._dispatcher = numba.njit(
            copy,
            no_cfunc_wrapper=True,
            nogil=True,
            error_model="numpy",
            pipeline_class=pipeline,
            _nrt=False,
        )
        self.cache = self._dispatcher._cache = CodeCache(name)
        self._ready = False

    def is_kept(self) -> bool:
        """Tell whether a call would find the code, in memory or in the cache."""
        return self._ready or self.cache.has_code()

    def __call__(self, *arguments: Any) -> None:
        if not self._ready:
            compile_aside(lambda: self._compile(arguments))
        self._dispatcher(*arguments)

    def _compile(self, arguments: tuple[Any, ...]) -> None:
        with conditional_moves():
            self._dispatcher.compile(tuple(map(numba.typeof, arguments)))
        self._ready = True


@cache
def compiled(function: Callable[..., None], layout: Layout) -> Compiled:
    """Compile the function for objects of this layout. It frees the GIL, and may not allocate."""
    if numba.config.DISABLE_JIT:
        raise BadInput("the simulator must compile, which NUMBA_DISABLE_JIT forbids; unset it")
    return Compiled(function, layout)


@atexit.register
def _leave_llvm() -> None:
    """Hold an abandoned compilation outside LLVM, whose data the exit is about to destroy.

    After an uncaught KeyboardInterrupt Python ends by the signal, which destroys nothing.
    """
    if is_compiling() and getattr(sys, "last_type", None) is not KeyboardInterrupt:
        ffi.lib._lock.__enter__()


def _pipeline_for(layout: Layout) -> type:
    longest = _longest_line(layout)
    if not longest:
        return Compact
    if longest > 2 * LANES:
        return Vectorised
    # A trial reads a row straight after storing one entry of it, which stalls a vector load.
    return Packed if longest <= 8 and not layout.field("world") else Unrolled


def _longest_line(layout: Layout) -> int:
    inner = [_longest_line(field.item) for field in layout.fields if isinstance(field.item, Layout)]
    return max([0, *inner, *(size for _, size in layout.constants)])
