"""Decides when the program's hooks run. A board that has no program never imports this file."""

import time

from lexiboard.cable import Cable
from lexiboard.program import Program, ProgramError
from lexicore import TYPE_CHECKING, const
from lexicore.fixed import NONE
from lexicore.wire import fields as at
from lexicore.wire import messages as m
from lexicore.wire import paths
from lexicore.wire.frames import put_bytes, put_word, seal
from lexicore.wire.sensing import observation

if TYPE_CHECKING:
    from typing import Any

    from lexiboard.usb import UsbLink
    from lexicore.wire.responder import Responder

_QUIET_MS = const(3000)  # before loop() starts: time for a host to find the robot


class Hooks(Program):
    def __init__(self, settings: "dict[str, Any]") -> None:
        super().__init__((settings.get("installed", {}).get("program") or [paths.PROGRAM])[0])
        self.looping = False
        self.last_visit = time.ticks_ms()
        self.signals = 0  # that detect() is to tell apart, once the DETECT is acknowledged
        self.detected: int | ProgramError = NONE

    # Requests

    def serve(self, request: bytearray, end: int, reply: bytearray) -> int:
        """Like `Robot.serve`, but return 0 for a request that the robot must serve too."""
        kind = request[at.KIND]
        if kind == m.HELLO or kind == m.DESCRIBE:
            self.interrupt_loop()
        elif kind == m.SETUP:  # a run's first request
            self.in_run, self.looping, self.detected = True, False, NONE
            self.offer("stop")
        elif kind == m.SAVE:  # and its last
            self.end_run()
        elif end == at.ARGUMENT + 1:
            return self.serve_with(kind, request[at.ARGUMENT], reply)
        elif kind == m.START_TRIAL:
            self.call("start_trial")
            return at.PAYLOAD
        elif kind == m.DETECTED:
            detected, self.detected = self.detected, NONE
            if isinstance(detected, ProgramError):
                raise detected
            return _put_answer(reply, detected + 1)
        elif kind == m.PRINTS:
            chunk, self.prints = self.prints[: m.MAX_PAYLOAD], self.prints[m.MAX_PAYLOAD :]
            return put_bytes(reply, at.PAYLOAD, chunk)
        return 0

    def serve_with(self, kind: int, argument: int, reply: bytearray) -> int:
        if kind == m.SENSE:
            state, reward = self.sense_state(argument)
            return put_word(reply, put_word(reply, at.ANSWER, state), reward)
        if kind == m.SENSE_MEANING:
            return _put_answer(reply, self.sense_meaning(argument))
        if kind == m.DETECT:
            self.signals, self.detected = argument, NONE
            return _put_answer(reply, True)
        if kind == m.PERFORM:
            self.call("perform", argument)
        elif kind == m.EMIT:
            self.call("emit", argument)
        elif kind == m.STOP:
            self.last_visit, self.looping = time.ticks_ms(), False
            self.in_run = self.in_run and not argument
            self.offer("stop")
        else:
            return 0
        return at.PAYLOAD

    def after_reply(self, responder: "Responder") -> None:
        """Run detect(), if the reply that has just left promised it."""
        signals, self.signals = self.signals, 0
        if not signals:
            return
        try:
            self.detected = self.detect(signals)
        except ProgramError as error:
            self.detected = error
        # A host that missed the reply, and asks again, must not think that the robot still listens.
        seal(responder.remembered, _put_answer(responder.remembered, False))

    def detect(self, signals: int) -> int:
        """What was heard. A signal that this run does not have counts as missed."""
        signal = self.call("detect")
        if signal is None:
            return NONE
        if type(signal) is not int:
            raise self.misreport("detect", signal, "a signal's number, or None")
        return signal if 0 <= signal < signals else NONE

    def sense_meaning(self, meanings: int) -> int:
        meaning = self.call("sense")
        if not (isinstance(meaning, int) and 0 <= meaning < meanings):
            raise self.misreport("sense", meaning, "a meaning from 0 to " + str(meanings - 1))
        return meaning

    def sense_state(self, states: int) -> "tuple[int, int]":
        report = self.call("sense")
        try:
            return observation(report, states)
        except (TypeError, ValueError) as error:
            raise self.failure(self.file + ", sense(): " + str(error))  # noqa: B904

    def misreport(self, hook: str, value: object, expected: str) -> ProgramError:
        returned = "(): it returned " + repr(value)[:80] + " in place of "
        return self.failure(self.file + ", " + hook + returned + expected)

    # Between runs

    def end_run(self) -> None:
        self.stop_regardless()  # the tables must be saved all the same
        self.in_run, self.last_visit = False, time.ticks_ms()

    def interrupt_loop(self) -> None:
        """Pause loop() for a host that is looking for the robot, and leave no motor running."""
        if self.looping and "loop" in self.hooks:
            self.stop_regardless()
        self.last_visit, self.looping = time.ticks_ms(), False

    def stop_regardless(self) -> None:
        """Call stop(). A failure becomes the program's problem, and a line of its prints."""
        try:
            self.offer("stop")
        except ProgramError as error:
            self.problem = str(error)
            self.print(self.problem)

    def tick(self) -> None:
        """Call loop() once, if the robot is on its own. An exception ends the looping."""
        if not (self.looping or self.in_run):  # remembered, since ticks wrap within two weeks
            self.looping = time.ticks_diff(time.ticks_ms(), self.last_visit) > _QUIET_MS
        if self.looping:
            try:
                self.offer("loop")
            except ProgramError as error:
                self.problem = str(error)
                del self.hooks["loop"]

    def serve_cable(self, usb: "UsbLink") -> None:
        """Answer frames until the port closes, and call loop() while none come."""
        cable = Cable(usb, self.after_reply)
        while cable.open:
            if not cable.serve_byte(10) and cable.open:
                self.tick()


def _put_answer(reply: bytearray, answer: int) -> int:
    reply[at.ANSWER] = answer
    return at.ANSWER + 1
