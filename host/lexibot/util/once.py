"""Lets the many cells of a sweep share what is read from a file."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_RESULTS: ContextVar[dict[Hashable, Any]] = ContextVar("results")


@contextmanager
def sharing_reads() -> Iterator[None]:
    """Enclose work during which a file is taken not to change."""
    token = _RESULTS.set({})
    try:
        yield
    finally:
        _RESULTS.reset(token)


def once(read: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Cache a function's results within `sharing_reads`. Nobody may change what it returns."""

    @wraps(read)
    def shared(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        results, call = _RESULTS.get(None), (read, arguments, *keywords.items())
        if results is None:
            return read(*arguments, **keywords)
        if call not in results:
            results[call] = read(*arguments, **keywords)
        result: _Result = results[call]
        return result

    return shared
