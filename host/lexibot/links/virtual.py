"""A robot inside this process, reached through the same frames as any other."""

from lexicore.wire import fields as at
from lexicore.wire import messages as m
from lexicore.wire.responder import Responder
from lexicore.wire.robot import Robot


class VirtualRobot(Robot):
    def serve_upkeep(self, request: bytearray, end: int, reply: bytearray) -> int:
        if request[at.KIND] in (m.NAMES, m.SAVE, m.DESCRIBE):  # it has no flash, and no board
            return at.PAYLOAD
        return super().serve_upkeep(request, end, reply)


class VirtualLink:
    address = "virtual"

    def __init__(self, name: str) -> None:
        self.responder = Responder(VirtualRobot(name.encode()))
        self._reply: bytes | None = None

    def send(self, frame: bytes) -> None:
        size = self.responder.answer(bytearray(frame), len(frame))
        self._reply = bytes(self.responder.reply[:size])

    def receive(self, timeout: float) -> bytes | None:
        reply, self._reply = self._reply, None
        return reply

    def close(self) -> None:
        pass
