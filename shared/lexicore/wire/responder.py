"""Carries out each of one peer's requests once, however often its frame arrives."""

from lexicore import TYPE_CHECKING
from lexicore.wire.frames import HEADER, MAX_FRAME, check_value, seal
from lexicore.wire.messages import FAILED, OUT_OF_STEP, PROBLEM, REPLY, SETUP

if TYPE_CHECKING:
    from lexicore.wire.robot import Robot


class Responder:
    def __init__(self, robot: "Robot") -> None:
        self.robot = robot
        self.sequence = -1  # of the last request carried out; none since boot
        self.check = -1
        self.remembered = bytearray(MAX_FRAME)
        self.remembered_size = 0
        self.passing = bytearray(MAX_FRAME)
        self.reply = self.passing

    def answer(self, request: bytearray, size: int) -> int:
        """Put the answer to a frame in `reply`; return its size, or 0 to stay silent."""
        check = check_value(request, size)
        if check < 0 or request[0] >= PROBLEM:  # damaged, or no request: an echo, say
            return 0
        kind = request[0]
        sequence = request[1]
        if kind < SETUP:
            self.reply = self.passing
            return self.carry_out(request, size)
        self.reply = self.remembered
        if sequence == self.sequence and check == self.check:
            return self.remembered_size
        if kind != SETUP and (self.sequence < 0 or sequence != (self.sequence + 1) & 255):
            self.reply = self.passing
            return self.decline(request, OUT_OF_STEP)
        self.sequence = sequence
        self.check = check
        self.remembered_size = self.carry_out(request, size)
        return self.remembered_size

    def carry_out(self, request: bytearray, size: int) -> int:
        reply = self.reply
        try:
            end = self.robot.serve(request, size - 2, reply)
        except Exception as error:  # no request may stop the firmware; Ctrl-C is not caught
            self.robot.failure = (type(error).__name__ + ": " + str(error)).encode()
            return self.decline(request, FAILED)
        reply[0] = request[0] | REPLY
        reply[1] = request[1]
        return seal(reply, end)

    def decline(self, request: bytearray, problem: int) -> int:
        reply = self.reply
        reply[0] = request[0] | REPLY | PROBLEM
        reply[1] = request[1]
        reply[HEADER] = problem
        return seal(reply, HEADER + 1)
