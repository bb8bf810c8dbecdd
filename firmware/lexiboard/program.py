"""Loads the user's program, and calls its hooks so that no fault of theirs gets out of hand."""

import builtins
import io
import os
import sys

from lexiboard.hardware import TIMER
from lexicore import TYPE_CHECKING, const
from lexicore.wire import paths
from lexicore.wire.signatures import HOOKS

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_HOOK_SECONDS = const(60)
_LOAD_MS = const(5000)
_PRINTS_BYTES = const(2048)
_STUCK = "lexibot.stuck"
_print = print


class ProgramError(Exception):
    pass


class Program:
    def __init__(self, file: str) -> None:
        """`file` is what the user calls the program."""
        self.file = file
        self.hooks: dict[str, Callable[..., Any]] = {}
        self.seconds = 0.0
        self.loaded = False
        self.problem: str | None = None
        self.in_run = False
        self.prints = b""  # that the host has yet to fetch
        try:
            self.load()
        except ProgramError as error:
            self.problem = str(error)

    def load(self) -> None:
        if _STUCK in os.listdir():
            os.remove(_STUCK)
            raise ProgramError(self.file + " took more than 5 s to load; move slow work to a hook")
        alarm = _alarm(_LOAD_MS, _restart_without_program)
        try:
            module = self.guarded(__import__, paths.PROGRAM[:-3])
        finally:
            if alarm:
                alarm.deinit()
        seconds = getattr(module, "HOOK_SECONDS", _HOOK_SECONDS)
        if not (isinstance(seconds, (int, float)) and 0 <= seconds <= 86400):
            raise ProgramError(self.file + ": HOOK_SECONDS must be a number from 0 to 86400")
        for name in HOOKS:
            if callable(getattr(module, name, None)):
                self.hooks[name] = getattr(module, name)
        self.seconds = seconds if self.hooks else 0
        self.loaded = True

    def describe(self) -> "dict[str, Any]":
        about = {name: getattr(self, name) for name in ("file", "seconds", "loaded", "problem")}
        about["hooks"] = sorted(self.hooks)
        return about

    def call(self, name: str, *arguments: int) -> "Any":
        """Call a hook that the program must have."""
        if name not in self.hooks:
            raise ProgramError(self.problem or self.file + " does not define " + name + "()")
        try:
            return self.guarded(self.hooks[name], *arguments)
        except ProgramError as error:
            raise error if name == "stop" else self.failure(str(error))  # noqa: B904

    def offer(self, name: str, *arguments: int) -> None:
        """Call a hook, if the program has it."""
        if name in self.hooks:
            self.call(name, *arguments)

    def failure(self, message: str) -> ProgramError:
        """Stop the robot; return the error to raise."""
        try:
            self.offer("stop")
        except ProgramError as error:
            message += "; stop() then failed too: " + str(error)
        return ProgramError(message)

    def guarded(self, function: "Callable[..., Any]", *arguments: object) -> "Any":
        """Call the user's code. Only Ctrl-C gets past this, so mpremote can always take over."""
        builtins.print = self.print  # type: ignore[assignment]
        try:
            return function(*arguments)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise ProgramError(self.explain(error))  # noqa: B904
        finally:
            builtins.print = _print

    def print(self, *values: object, **options: "Any") -> None:
        """Keep what is printed for the host: in a run, the port carries only frames."""
        options.pop("flush", None)
        if "file" in options or not self.in_run:
            _print(*values, **options)
        if "file" not in options and (self.in_run or not self.loaded):
            text = io.StringIO()
            _print(*values, file=text, **options)
            self.prints += text.getvalue().encode()
            if len(self.prints) > _PRINTS_BYTES:
                self.prints = b"[...]" + self.prints[-_PRINTS_BYTES:]

    def explain(self, error: BaseException) -> str:
        """The error, its place in the user's files, and the program's line that led there."""
        trace = io.StringIO()
        sys.print_exception(error, trace)  # type: ignore[arg-type]
        place = caller = self.file
        for line in trace.getvalue().split("\n"):
            if not line.startswith('  File "') or "lexiboard/" in line or "lexicore/" in line:
                continue
            path, _, rest = line[len('  File "') :].partition('"')
            file = path.split("/")[-1]
            if file == paths.PROGRAM:
                place = caller = self.file + rest
            elif file.endswith(".py"):  # the compiled firmware's names have no suffix
                place = file + rest
        reason = type(error).__name__ + ": " + str(error)[:200]
        if caller not in (place, self.file):
            reason += " (from " + caller + ")"
        if reason.startswith("ImportError: no module"):
            reason += "; give each module of your own as a further --program"
        return place + ": " + reason


def _alarm(after_ms: int, callback: "Callable[[Any], None]") -> "Any":
    """A timer, whose callback interrupts even an endless loop. A desktop has none."""
    try:
        from machine import Timer
    except ImportError:
        return None
    timer = Timer(TIMER)
    timer.init(mode=Timer.ONE_SHOT, period=after_ms, callback=callback)
    return timer


def _restart_without_program(timer: object) -> None:
    import machine

    open(_STUCK, "w").close()
    machine.reset()
