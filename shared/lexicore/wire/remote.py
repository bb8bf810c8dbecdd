"""The asking end of the protocol: its frames, and stand-ins for distant robots in a game."""

import struct

from lexicore import TYPE_CHECKING
from lexicore.fixed import NONE
from lexicore.wire import fields as at
from lexicore.wire import messages as m
from lexicore.wire.frames import check_value, seal

if TYPE_CHECKING:
    from lexicore.games.roles import Ask


def pack(kind: int, sequence: int, payload: bytes) -> bytes:
    frame = bytearray(bytes((kind, sequence)) + payload + b"\0\0")
    seal(frame, len(frame) - 2)
    return bytes(frame)


def unpack(frame: bytes) -> "tuple[int, int, bytes] | None":
    """Kind, sequence number and payload; None if the frame is damaged."""
    if check_value(bytearray(frame), len(frame)) < 0:
        return None
    return frame[at.KIND], frame[at.SEQUENCE], frame[at.PAYLOAD : -2]


def reply_to(request: bytes, frame: bytes) -> "tuple[bool, bytes] | None":
    """Whether the request was declined, and the payload; None unless the frame answers it."""
    kind, sequence, payload = unpack(frame) or (0, 0, b"")
    if kind & ~m.PROBLEM != request[at.KIND] | m.REPLY or sequence != request[at.SEQUENCE]:
        return None
    return bool(kind & m.PROBLEM), payload


class RemotePlayer:
    """Lets `act` play a distant robot.

    An outcome waits for the robot's next request, so an exchange costs two round trips.
    """

    def __init__(self, ask: "Ask", meanings: int) -> None:
        self.ask = ask
        self.meanings = meanings
        self.meaning = 0
        self.outcome = m.NO_OUTCOME

    def speak(self, turn: int) -> int:
        signal, self.meaning = self.ask(m.SPEAK, bytes((self.take_outcome(), turn)))
        return signal

    def say(self, meaning: int) -> int:
        self.meaning = meaning
        return self.ask(m.SAY, bytes((self.take_outcome(), meaning)))[0]

    def listen(self, signal: int) -> int:
        return self.ask(m.LISTEN, bytes((self.take_outcome(), signal)))[0] - 1

    def after_speaking(self, won: bool) -> None:
        self.outcome = m.SPOKE + won

    def after_listening(self, won: bool, pointed_at: int) -> None:
        self.outcome = m.HEARD + won if pointed_at == NONE else m.POINTED + pointed_at

    def check(self) -> bytes:
        """Deliver the last outcome; return the robot's fingerprint."""
        return self.ask(m.CHECK, bytes((self.take_outcome(),)))

    def take_outcome(self) -> int:
        outcome = self.outcome
        self.outcome = m.NO_OUTCOME
        return outcome


class RemoteLearner:
    """Lets `trial` play a distant robot."""

    def __init__(self, ask: "Ask") -> None:
        self.ask = ask

    def step(self, seen: int, reward: int) -> int:
        return self.ask(m.STEP, struct.pack("<hB", reward, seen))[0]

    def finish(self, reward: int) -> None:
        self.ask(m.FINISH, struct.pack("<h", reward))

    def give_up(self) -> None:
        self.ask(m.GIVE_UP)

    def check(self) -> bytes:
        """Return the robot's fingerprint."""
        return self.ask(m.CHECK, bytes((m.NO_OUTCOME,)))
