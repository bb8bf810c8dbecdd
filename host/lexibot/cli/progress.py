"""The simulator's progress on stderr: a bar on a terminal, and a line at times elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import click

PLAIN_SECONDS = 5.0
COMPILING = "Compiling; this takes some seconds for each rule, and is kept for next time."


@contextmanager
def progress_bar(total: int = 0) -> Iterator[Callable[..., None]]:
    """Yield a function that takes the runs done, and the total if it was not known before.

    Nothing is shown or imported until its first call, so bad input is refused at once.
    """
    with ExitStack() as stack:
        style = _bar if sys.stderr.isatty() else _lines
        started = cache(lambda total: stack.enter_context(style(total)))
        yield lambda done, total=total: started(total)(done)


@contextmanager
def _bar(total: int) -> Iterator[Callable[[int], None]]:
    from rich import console, progress

    columns = (
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        "runs",
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("runs", total=total)
        with _watching_compiles(lambda: bar.console.print(COMPILING), lambda: None):
            yield lambda done: bar.update(task, completed=done)


@contextmanager
def _lines(total: int) -> Iterator[Callable[[int], None]]:
    since = time.monotonic()

    def restart_clock() -> None:
        nonlocal since
        since = time.monotonic()

    def show(done: int) -> None:
        if time.monotonic() - since >= PLAIN_SECONDS:
            restart_clock()
            click.echo(f"{done:,}/{total:,} runs", err=True)

    with _watching_compiles(lambda: click.echo(COMPILING, err=True), restart_clock):
        yield show


def _watching_compiles(first_began: Callable[[], None], each_ended: Callable[[], None]) -> Any:
    """Return a context that calls these when numba compiles, but not when it loads from disk."""
    from numba.core import event

    once = cache(first_began)

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, event: object) -> None:
            once()

        def on_end(self, event: object) -> None:
            each_ended()

    return event.install_listener("numba:compile", Listener())
