"""The speaker's side of an act that two robots play directly with each other."""

from time import ticks_diff, ticks_ms

from lexicore import TYPE_CHECKING, const
from lexicore.player import act
from lexicore.radio import messages as r
from lexicore.radio.station import FRAME, HERE
from lexicore.wire import messages as m
from lexicore.wire.frames import pack, unpack
from lexicore.wire.remote import RemotePlayer

if TYPE_CHECKING:
    from lexiboard.radio.node import Node
    from lexicore.channel import Channel

_PATIENCE_MS = const(2000)
_SHORTEST_MS = const(5)
_LONGEST_MS = const(200)


class _Ended(Exception):
    """Holds the progress to report."""


class Visit:
    """One act, and what is known of it so far."""

    def __init__(self, address: bytes, ticket: bytes, leeway: int, channel: "Channel") -> None:
        self.address = address
        self.ticket = ticket
        self.leeway = leeway  # seconds that the listener may spend showing a success
        self.channel = channel
        self.progress = r.PLAYING
        self.turns = bytearray()
        self.failures = 0
        self.retries = 0
        self.error: Exception | None = None  # from this robot's own rule or hooks

    def report(self, first: int) -> bytes:
        if self.error:
            raise self.error
        turns = self.turns[3 * first : 3 * (first + r.REPORT_TURNS)]
        return bytes((self.progress | min(self.retries, 63) << 2,)) + turns


class Visitor:
    """Plays visits. While it waits for the listener, the robot goes on answering others."""

    visit: Visit

    def __init__(self, node: "Node") -> None:
        self.node = node
        self.sequence = 0
        self.usual_ms = 0
        self.margin_ms = _LONGEST_MS  # while nothing is lost, a late reply is the likelier

    def play(self, visit: Visit) -> None:
        self.visit = visit
        try:
            self.join()
            speaker = self.node.board.agent
            listener = RemotePlayer(self.ask, speaker.meanings)
            act(speaker, listener, visit.channel, self)
            listener.check()
            visit.progress = r.PLAYED
        except _Ended as ending:
            visit.progress = ending.args[0]
        except Exception as error:  # as with a request, the host is told and the firmware goes on
            visit.progress, visit.error = r.BROKEN, error

    def join(self) -> None:
        admitted, settled = self.ask(r.JOIN, self.visit.ticket + bytes((self.node.settled(),)))
        if not admitted:
            raise _Ended(r.BROKEN)
        self.node.facing(settled)

    def exchange(self, meaning: int, signal: int, heard: int, guess: int) -> None:
        self.visit.turns.extend(bytes((meaning, signal, guess + 1)))
        if guess == meaning:
            self.node.board.succeeded()
        else:
            self.visit.failures += 1

    def ask(self, kind: int, payload: bytes = b"") -> bytes:
        self.sequence = (self.sequence + 1) & 255
        frame = pack(kind, self.sequence, payload)
        started = ticks_ms()
        timeout = first_timeout = min(_LONGEST_MS, self.margin_ms + 3 * self.usual_ms)
        while True:
            reply = self.attempt(frame, timeout)
            waited = ticks_diff(ticks_ms(), started)
            if reply:
                break
            if waited >= _PATIENCE_MS + (0 if kind == r.JOIN else 1000 * self.visit.leeway):
                self.node.missed(self.visit.address)
                raise _Ended(r.BROKEN)
            self.visit.retries += 1
            timeout = min(_LONGEST_MS, timeout + timeout // 4)
        if waited <= first_timeout:
            self.usual_ms = (3 * self.usual_ms + waited) // 4
            self.margin_ms = min(_LONGEST_MS, self.margin_ms + 1)
        else:  # the reply may answer any of the tries, so it only nudges the estimate
            self.usual_ms = min(_LONGEST_MS, self.usual_ms + 1)
            self.margin_ms = max(_SHORTEST_MS, self.margin_ms // 4)
        if reply[0] & m.PROBLEM:
            raise _Ended(r.LISTENER_FAILED if reply[2][0] == m.FAILED else r.BROKEN)
        return reply[2]

    def attempt(self, frame: bytes, timeout_ms: int) -> "tuple[int, int, bytes] | None":
        node, visit = self.node, self.visit
        node.air.send(visit.address, frame)
        sent_at = ticks_ms()
        left = timeout_ms
        while left > 0:
            form, address, body = node.attend(min(left, 20))
            if node.visit is not visit:  # the host has moved on
                raise _Ended(r.BROKEN)
            if address == visit.address and form == HERE:
                node.air.send(address, frame)
            elif address == visit.address and form == FRAME:
                reply = unpack(body)
                if reply and reply[0] & ~m.PROBLEM == frame[0] | m.REPLY and reply[1] == frame[1]:
                    return reply
            left = timeout_ms - ticks_diff(ticks_ms(), sent_at)
        return None
