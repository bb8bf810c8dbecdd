"""Names all that a compiled function's machine code depends on."""

import ast
import hashlib
import inspect
import os
import sys
from array import array
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType
from typing import Any

import llvmlite
import numba
import numpy as np

from lexibot.simulator.jit.layout import Layout, signature

_IRRELEVANT_OPTIONS = ("NUMBA_CACHE_DIR", "NUMBA_NUM_THREADS")


def _syntax(path: Path) -> str:
    """The file's code without its comments and docstrings."""
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.dump(tree)


_TOOLS = (
    [_syntax(path) for path in sorted(Path(__file__).parent.glob("*.py"))],
    (sys.version, numba.__version__, llvmlite.__version__, np.__version__),
    sorted(
        (name, value)
        for name, value in os.environ.items()
        if name.startswith("NUMBA_") and name not in _IRRELEVANT_OPTIONS
    ),
)


def fingerprint(function: Callable[..., Any], layout: Layout) -> str:
    """Hash the compiler, the function, the layout's methods and all that they name.

    The code is read from memory, as numba reads it: its files may have changed since the import.
    """
    facts = list(_facts([function, layout], set()))
    return hashlib.sha256(repr((_TOOLS, signature(layout), facts)).encode()).hexdigest()[:32]


def _facts(value: Any, seen: set[object]) -> Iterator[object]:
    if isinstance(value, int | float | str | bytes | array | None):
        yield value
    elif isinstance(value, list | tuple):
        yield len(value)
        for item in value:
            yield from _facts(item, seen)
    elif isinstance(value, Layout):
        members = inspect.getmembers(value.cls, lambda m: callable(m) or isinstance(m, int | array))
        yield from _facts([member for member in members if not member[0].startswith("__")], seen)
        yield from _facts([field.item for field in value.fields], seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_exceptiontable, value.co_names, value.co_varnames
        documented = value.co_consts and isinstance(value.co_consts[0], str)
        yield from _facts((None, *value.co_consts[1:]) if documented else value.co_consts, seen)
    elif inspect.isfunction(value):
        function = inspect.unwrap(value)
        yield function.__module__, function.__qualname__
        if function not in seen:
            seen.add(function)
            yield from _facts(_parts(function), seen)
    else:
        yield getattr(value, "__name__", type(value).__name__)


def _parts(function: Any) -> list[object]:
    """The function's code, and the values that it names, directly or through a module."""
    code = function.__code__
    named = [function.__globals__.get(name) for name in code.co_names]
    for value in named:
        if inspect.ismodule(value):
            named += [v for n in code.co_names if (v := vars(value).get(n)) not in (None, *named)]
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    return [code, function.__defaults__, enclosed, named]
