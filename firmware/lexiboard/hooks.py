"""Runs the user's program.py. A board that has none never imports this file."""

import io
import os
import sys
import time

from lexiboard.cable import Cable
from lexiboard.led import TIMER
from lexicore import TYPE_CHECKING, const
from lexicore.wire import fields as at
from lexicore.wire import messages as m
from lexicore.wire.frames import put_word
from lexicore.wire.sensing import observation

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from lexiboard.usb import UsbLink

_HOOK_SECONDS = const(60)
_QUIET_MS = const(3000)  # before loop() starts: time for a host to find the robot
_LOAD_MS = const(5000)
_STUCK = "lexibot.stuck"


class ProgramError(Exception):
    pass


class Hooks:
    def __init__(self) -> None:
        self.hooks: dict[str, Callable[..., Any]] = {}
        self.seconds = 0.0
        self.problem: str | None = None
        self.in_run = False
        try:
            self.load()
        except ProgramError as error:
            self.problem = str(error)
        self.wait_for_quiet()

    def load(self) -> None:
        if _STUCK in os.listdir():
            os.remove(_STUCK)
            raise ProgramError("program.py took more than 5 s to load; move slow work into a hook")
        alarm = _alarm(_LOAD_MS, _restart_without_program)
        try:
            program = _guarded(__import__, "program")
        finally:
            if alarm:
                alarm.deinit()
        seconds = getattr(program, "HOOK_SECONDS", _HOOK_SECONDS)
        if not (isinstance(seconds, (int, float)) and 0 <= seconds <= 86400):
            raise ProgramError("in program.py, HOOK_SECONDS must be a number from 0 to 86400")
        self.hooks = {name: getattr(program, name) for name in m.HOOKS if hasattr(program, name)}
        self.seconds = seconds if self.hooks else 0

    def describe(self) -> "dict[str, Any]":
        return {"hooks": sorted(self.hooks), "seconds": self.seconds, "problem": self.problem}

    def call(self, name: str, *arguments: int) -> "Any":
        if name not in self.hooks:
            raise ProgramError(self.problem or "program.py does not define " + name + "()")
        return _guarded(self.hooks[name], *arguments)

    def succeeded(self) -> None:
        if "show_success" in self.hooks:
            self.call("show_success")

    def serve(self, request: bytearray, end: int, reply: bytearray) -> int:
        """Like `Robot.serve`, but 0 for a request that is not the program's."""
        kind = request[at.KIND]
        if kind == m.SENSE and end == at.ARGUMENT + 1:
            report = self.call("sense")
            try:
                state, reward = observation(report, request[at.ARGUMENT])
            except (TypeError, ValueError) as error:
                raise ProgramError("sense(): " + str(error))  # noqa: B904
            return put_word(reply, put_word(reply, at.PAYLOAD, state), reward)
        if kind == m.PERFORM and end == at.ARGUMENT + 1:
            self.call("perform", request[at.ARGUMENT])
            return at.PAYLOAD
        if kind == m.START_TRIAL and end == at.PAYLOAD:
            self.call("start_trial")
            return at.PAYLOAD
        if kind == m.SETUP or kind == m.SAVE:  # a run's first request, and its last
            self.in_run = kind == m.SETUP
        if kind == m.HELLO or kind == m.DESCRIBE or kind == m.SAVE:
            self.wait_for_quiet()
        return 0

    def serve_cable(self, usb: "UsbLink") -> None:
        """Answer frames until the port closes, and call loop() while none come."""
        cable = Cable(usb)
        while cable.open:
            if not cable.serve_byte(10) and cable.open:
                self.tick()

    def wait_for_quiet(self) -> None:
        self.quiet = False
        self.last_visit = time.ticks_ms()

    def tick(self) -> None:
        """Call loop() once, if the robot is on its own. An exception ends the looping."""
        # Remembered, since ticks wrap around within two weeks
        self.quiet = self.quiet or time.ticks_diff(time.ticks_ms(), self.last_visit) > _QUIET_MS
        if self.quiet and not self.in_run and "loop" in self.hooks:
            try:
                self.call("loop")
            except ProgramError as error:
                self.problem = str(error)
                del self.hooks["loop"]


def _guarded(function: "Callable[..., Any]", *arguments: object) -> "Any":
    """Only Ctrl-C gets past this, so that mpremote can always take over."""
    try:
        return function(*arguments)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        trace = io.StringIO()
        sys.print_exception(error, trace)  # type: ignore[arg-type]
        lines = trace.getvalue().split("\n")
        places = [line.split('program.py"')[1] for line in lines if 'program.py", line' in line]
        reason = type(error).__name__ + ": " + str(error)[:200]
        raise ProgramError("program.py" + "".join(places[-1:]) + ": " + reason)  # noqa: B904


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
