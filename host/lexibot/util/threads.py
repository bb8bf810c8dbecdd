"""Work that waits on several robots at once."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def at_once(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """Do the work on each item in a thread of its own, and return the results in order."""
    with ThreadPoolExecutor(64) as pool:
        return list(pool.map(work, items))
