"""Makes Ctrl-C and SIGTERM end a command at once, whatever it is doing."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import click


@contextmanager
def stoppable() -> Iterator[None]:
    """Enclose a command: either signal ends it with `click.Abort`.

    Libraries turn KeyboardInterrupt into other errors, as numpy does while it is imported, and
    Python drops one that is raised in a finaliser.
    """
    signalled = False

    def interrupt(*_: object) -> None:
        nonlocal signalled
        signalled = True
        raise KeyboardInterrupt

    def on_dropped(dropped: Any) -> None:
        if dropped.exc_type is KeyboardInterrupt:
            threading.Timer(0.01, _signal_again).start()
        else:
            sys.__unraisablehook__(dropped)

    signal.signal(signal.SIGTERM, interrupt)
    for number in (signal.SIGINT, getattr(signal, "SIGHUP", signal.SIGINT)):  # a terminal closes
        if signal.getsignal(number) != signal.SIG_IGN:  # as for a background job, or under nohup
            signal.signal(number, interrupt)
    sys.unraisablehook = on_dropped
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        if signalled and not isinstance(error, click.Abort):
            raise click.Abort from error
        raise


def _signal_again() -> None:
    if sys.platform == "win32":  # where os.kill would end the process with no clean-up
        signal.raise_signal(signal.SIGINT)
    else:
        os.kill(os.getpid(), signal.SIGTERM)


def leave(status: int) -> NoReturn:
    """Exit at once, without waiting for a compilation that Ctrl-C has abandoned."""
    from lexibot.simulator.background import is_compiling

    if is_compiling():
        sys.stdout.flush()
        os._exit(status)
    sys.exit(status)
