"""Runs work on threads that nobody has to wait for.

Ctrl-C cannot reach a thread that is inside LLVM or machine code. So the caller's thread only
waits, and can leave at once. A `ThreadPoolExecutor` would be waited for when Python exits.
"""

import threading
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from queue import SimpleQueue
from typing import Any, TypeVar

_COMPILER = "lexibot-compiler"
_Result = TypeVar("_Result")


class Pool:
    """Runs work in turn on up to `size` daemon threads."""

    def __init__(self, size: int, name: str) -> None:
        self._size = size
        self._name = name
        self._started = 0
        self._queue: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()

    def submit(self, work: Callable[[], _Result]) -> Future[_Result]:
        future: Future[_Result] = Future()
        self._queue.put((future, work))
        if self._started < self._size:
            self._started += 1
            threading.Thread(target=self._serve, name=self._name, daemon=True).start()
        return future

    def close(self) -> None:
        """Let the threads end once their work is done."""
        for _ in range(self._started):
            self._queue.put(None)

    def _serve(self) -> None:
        for future, work in iter(self._queue.get, None):
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)


def first_finished(futures: Collection[Future[_Result]]) -> Future[_Result]:
    """Wait until one of the futures is done, and return it."""
    while not (finished := wait(futures, 0.1, FIRST_COMPLETED).done):
        pass  # on Windows, Ctrl-C does not end a wait
    return finished.pop()


def compile_aside(work: Callable[[], None]) -> None:
    """Wait for a compilation. After Ctrl-C it goes on by itself, so a later call finds it done."""
    pool = Pool(1, _COMPILER)
    try:
        first_finished([pool.submit(work)]).result()
    finally:
        pool.close()


def is_compiling() -> bool:
    """Tell whether a compilation is under way, such as one that Ctrl-C has abandoned."""
    return any(thread.name == _COMPILER for thread in threading.enumerate())
