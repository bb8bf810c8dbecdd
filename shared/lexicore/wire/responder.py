"""Carries out each of one peer's requests once, however often its frame arrives."""

from lexicore import TYPE_CHECKING
from lexicore.wire import fields as at
from lexicore.wire import messages as m
from lexicore.wire.frames import check_value, seal

if TYPE_CHECKING:
    from collections.abc import Callable

    from lexicore.wire.robot import Robot

    Serve = Callable[[bytearray, int, bytearray], int]


class Responder:
    def __init__(self, robot: "Robot", serve: "Serve | None" = None) -> None:
        """`serve` stands in front of the robot's own, to add requests."""
        self.robot = robot
        self.serve = serve or robot.serve
        self.sequence = -1  # of the last request carried out; none since boot
        self.check = -1
        self.remembered = bytearray(m.MAX_FRAME)
        self.remembered_size = 0
        self.passing = bytearray(m.MAX_FRAME)
        self.reply = self.passing

    def answer(self, request: bytearray, size: int) -> int:
        """Put the answer to a frame in `reply`; return its size, or 0 to stay silent."""
        check = check_value(request, size)
        if check < 0 or request[at.KIND] >= m.PROBLEM:  # damaged, or no request: an echo, say
            return 0
        kind = request[at.KIND]
        sequence = request[at.SEQUENCE]
        if kind < m.SETUP:
            self.reply = self.passing
            return self.carry_out(request, size)
        self.reply = self.remembered
        if sequence == self.sequence and check == self.check:
            return self.remembered_size
        if kind != m.SETUP and (self.sequence < 0 or sequence != (self.sequence + 1) & 255):
            self.reply = self.passing
            return self.decline(request, m.OUT_OF_STEP)
        self.sequence = sequence
        self.check = check
        self.remembered_size = self.carry_out(request, size)
        return self.remembered_size

    def carry_out(self, request: bytearray, size: int) -> int:
        reply = self.reply
        try:
            end = self.serve(request, size - 2, reply)
        except Exception as error:  # no request may stop the firmware; Ctrl-C is not caught
            self.robot.failure = (type(error).__name__ + ": " + str(error)).encode()
            return self.decline(request, m.FAILED)
        reply[at.KIND] = request[at.KIND] | m.REPLY
        reply[at.SEQUENCE] = request[at.SEQUENCE]
        return seal(reply, end)

    def decline(self, request: bytearray, problem: int) -> int:
        reply = self.reply
        reply[at.KIND] = request[at.KIND] | m.REPLY | m.PROBLEM
        reply[at.SEQUENCE] = request[at.SEQUENCE]
        reply[at.ANSWER] = problem
        return seal(reply, at.ANSWER + 1)
