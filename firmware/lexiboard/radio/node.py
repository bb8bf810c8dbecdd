"""A robot on the air: it answers a host, listens to a guest, and visits other robots to speak."""

import json
from struct import unpack
from time import ticks_diff, ticks_ms

from lexiboard import storage
from lexiboard.radio.visit import Visit, Visitor
from lexicore import TYPE_CHECKING, const
from lexicore.channel import Channel
from lexicore.radio import messages as r
from lexicore.radio.station import FRAME, HERE
from lexicore.wire import messages as m
from lexicore.wire.frames import HEADER, word_at
from lexicore.wire.responder import Responder
from lexicore.wire.robot import Robot, put_bytes

if TYPE_CHECKING:
    from typing import Any

    from lexiboard.board import BoardRobot
    from lexiboard.radio.air import Air

_HOLD_MS = const(150)  # less than a host waits before it asks again


class Node(Robot):
    """Serves the radio's own requests, and passes the others on to the board."""

    def __init__(self, board: "BoardRobot", air: "Air") -> None:
        super().__init__(board.name)
        self.board = board
        self.air = air
        self.visitor = Visitor(self)
        self.visit: Visit | None = None  # the act that this robot was last told to speak in
        self.ticket = b""  # what the next speaker must show
        self.host = self.guest = self.caller = b""  # identities
        self.for_host = Responder(self)
        self.for_guest = Responder(self)
        self.for_others = Responder(self)  # never in sequence, so it changes nothing
        self.held: tuple[bytes, bytes, bytes] | None = None  # a REPORT, until there is news
        self.held_at = ticks_ms()
        self.words = b""

    # Hooks, for a robot without a host

    def met(self, address: bytes) -> None:
        """A robot of the team has answered a call."""

    def missed(self, address: bytes) -> None:
        """A listener has fallen silent."""

    def settled(self) -> bool:
        return False

    def facing(self, settled: int) -> None:
        """An act begins with a robot that is settled, or is not."""

    # The main loop's side

    def overhear(self, byte: int) -> None:
        """A byte came down the cable."""

    def step(self, timeout_ms: int) -> bool:
        """Return whether more is likely to follow at once."""
        form = self.attend(timeout_ms)[0]
        if self.visit and self.speaking():
            self.visitor.play(self.visit)
            self.release()
        return form != 0

    def attend(self, timeout_ms: int) -> "tuple[int, bytes, bytes]":
        """Wait for one packet, and answer it if it is a request. Return form, address and body."""
        form, address, sender, body = self.air.receive(timeout_ms)
        if form == HERE:
            self.met(address)
        elif form == FRAME and body:
            if body[0] == r.REPORT and sender == self.host and self.speaking():
                self.held_at = self.held_at if self.held else ticks_ms()
                self.held = address, sender, body
            else:
                self.answer(address, sender, body)
        if self.held and ticks_diff(ticks_ms(), self.held_at) >= _HOLD_MS:
            self.release()
        return form, address, body

    def speaking(self) -> bool:
        return self.visit is not None and self.visit.progress == r.PLAYING

    def release(self) -> None:
        held, self.held = self.held, None
        if held:
            self.answer(*held)

    def answer(self, address: bytes, sender: bytes, frame: bytes) -> None:
        if frame[0] == m.SETUP and sender != self.host:
            self.host, self.for_host = sender, Responder(self)
        if sender == self.host:
            responder = self.for_host
        else:
            responder = self.for_guest if sender == self.guest else self.for_others
        self.caller = sender
        size = responder.answer(bytearray(frame), len(frame))
        if size:
            self.air.send(address, bytes(responder.reply[:size]))

    def serve(self, request: bytearray, end: int, reply: bytearray) -> int:
        kind = request[0]
        payload = bytes(request[HEADER:end])
        if kind == r.JOIN:
            return put_bytes(reply, HEADER, self.join(request[1], payload), 0)
        if kind == r.EXPECT:
            self.ticket, self.guest = payload, b""
            return HEADER
        if kind == r.ACT:
            self.visit = self.order(payload)
            return HEADER
        if kind == r.REPORT and self.visit:
            return put_bytes(reply, HEADER, self.visit.report(payload[0]), 0)
        if kind == r.WORDS:
            offset = word_at(payload, 0) & 0xFFFF
            if offset == 0:
                self.words = json.dumps(self.vocabulary()).encode()
            return put_bytes(reply, HEADER, self.words, offset)
        if kind == m.EXPLAIN:
            return super().serve(request, end, reply)
        if kind == m.SETUP:  # whatever act was going on is void
            self.visit = self.held = None
            self.ticket = self.guest = b""
        return self.board.serve(request, end, reply)

    def join(self, sequence: int, payload: bytes) -> bytes:
        """A ticket admits one speaker, once: one that starts over would teach twice."""
        if not self.guest and payload[: r.TICKET_BYTES] == self.ticket:
            self.guest, self.for_guest = self.caller, Responder(self)
            self.for_guest.sequence = sequence
            self.facing(payload[r.TICKET_BYTES])
        admitted = self.guest == self.caller and self.for_guest.sequence == sequence
        return bytes((admitted, self.settled()))

    def order(self, payload: bytes) -> Visit:
        fields = unpack(r.ORDER, payload[: r.ORDER_BYTES])
        channel = Channel(self.board.agent.signals, fields[2], fields[3])
        for i in range(4):
            channel.generator.state[i] = fields[4 + i]
        return Visit(payload[r.ORDER_BYTES :], fields[0], fields[1], channel)

    def vocabulary(self) -> "dict[str, Any]":
        player: Any = self.board.agent or storage.load()
        if not hasattr(player, "meanings"):
            return {}
        return {
            "says": [player.signal_for(meaning) for meaning in range(player.meanings)],
            "understands": [player.meaning_of(signal) for signal in range(player.signals)],
        }
