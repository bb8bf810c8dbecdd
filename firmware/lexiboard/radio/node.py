"""The answering side of a robot on the air: it serves a host, and listens to a guest."""

import json
from time import ticks_diff, ticks_ms

from lexiboard.radio.visit import Visit, ordered
from lexiboard.saved_agent import recall
from lexicore import TYPE_CHECKING, const
from lexicore.radio import messages as r
from lexicore.radio.station import FRAME, HERE
from lexicore.wire import fields as at
from lexicore.wire import messages as m
from lexicore.wire.frames import offset_in, put_bytes
from lexicore.wire.responder import Responder

if TYPE_CHECKING:
    from typing import Any

    from lexiboard.board import BoardRobot
    from lexiboard.radio.air import Air

_HOLD_MS = const(150)  # less than a host waits before it asks again
_TURN_MS = const(100)
_READERS = const(3)


class Node:
    """Serves the radio's own requests, and passes the others on to the board."""

    def __init__(self, board: "BoardRobot", air: "Air") -> None:
        self.board = board
        self.air = air
        self.visit: Visit | None = None  # the act that this robot was last told to speak in
        self.ticket = b""  # what the next speaker must show
        self.host = self.guest = self.caller = b""  # identities
        self.for_others = Responder(self.board, self.serve)  # never in sequence
        self.for_host = self.for_guest = self.for_others  # until there is one
        self.held: tuple[bytes, bytes, bytes] | None = None  # a REPORT, until there is news
        self.held_at = ticks_ms()
        self.words: dict[bytes, bytes] = {}  # what each who asks is reading, chunk by chunk

    # Hooks, for a robot without a host

    def met(self, address: bytes) -> None:
        """A robot of the team has answered a call."""

    def missed(self, address: bytes) -> None:
        """A listener has fallen silent."""

    def settled(self) -> bool:
        return False

    def facing(self, settled: int) -> None:
        """An act begins with a robot that is settled, or is not."""

    # Answering

    def attend(self, timeout_ms: int) -> "tuple[int, bytes, bytes]":
        """Wait for one packet, and answer it if it is a request. Return form, address and body."""
        form, address, sender, body = self.air.receive(timeout_ms)
        if form == HERE:
            self.met(address)
        elif form == FRAME and body:
            if body[at.KIND] == r.REPORT and sender == self.host and self.speaking():
                self.held_at = self.held_at if self.held else ticks_ms()
                self.held = address, sender, body
            else:
                self.answer(address, sender, body)
        if self.held and ticks_diff(ticks_ms(), self.held_at) >= _HOLD_MS:
            self.release()
        return form, address, body

    def speaking(self) -> bool:
        return self.visit is not None and self.visit.progress == r.PLAYING

    def await_report(self) -> None:
        """Let the host's next REPORT arrive before a listener's reply can.

        Before MicroPython 1.26, a Pico W drops a packet that comes while another is unread.
        """
        if self.host and not self.held:
            self.attend(_TURN_MS)

    def release(self) -> None:
        """Answer the REPORT that is being held."""
        held, self.held = self.held, None
        if held:
            self.answer(*held)

    def answer(self, address: bytes, sender: bytes, frame: bytes) -> None:
        if frame[at.KIND] == m.SETUP and sender != self.host:
            self.host, self.for_host = sender, Responder(self.board, self.serve)
        if sender == self.host:
            responder = self.for_host
        else:
            responder = self.for_guest if sender == self.guest else self.for_others
        self.caller = sender
        size = responder.answer(bytearray(frame), len(frame))
        if size:
            self.air.send(address, bytes(responder.reply[:size]))
        if self.board.program:
            self.board.program.after_reply(responder)

    def serve(self, request: bytearray, end: int, reply: bytearray) -> int:
        kind = request[at.KIND]
        payload = bytes(request[at.PAYLOAD : end])
        if kind == r.JOIN:
            return put_bytes(reply, at.PAYLOAD, self.join(request[at.SEQUENCE], payload))
        if kind == r.EXPECT:
            self.ticket, self.guest = payload, b""
            return at.PAYLOAD
        if kind == r.ACT:
            self.visit = ordered(payload, self.board.agent.signals)
            return at.PAYLOAD
        if kind == r.REPORT and self.visit:
            return put_bytes(reply, at.PAYLOAD, self.visit.report(request[at.ARGUMENT]))
        if kind == r.WORDS:
            offset = offset_in(request)
            if offset == 0:
                if self.caller not in self.words and len(self.words) == _READERS:
                    self.words.clear()
                self.words[self.caller] = json.dumps(self.vocabulary()).encode()
            return put_bytes(reply, at.PAYLOAD, self.words.get(self.caller, b""), offset)
        if kind == m.SETUP:  # whatever act was going on is void
            self.visit = self.held = None
            self.ticket = self.guest = b""
        return self.board.serve(request, end, reply)

    def join(self, sequence: int, payload: bytes) -> bytes:
        """Admit the first speaker with the ticket, once: one that starts over would teach twice."""
        if not self.guest and payload[: r.TICKET_BYTES] == self.ticket:
            self.guest, self.for_guest = self.caller, Responder(self.board, self.serve)
            self.for_guest.sequence = sequence
            self.facing(payload[r.TICKET_BYTES])
        admitted = self.guest == self.caller and self.for_guest.sequence == sequence
        return bytes((admitted, self.settled()))

    def vocabulary(self) -> "dict[str, Any]":
        player = self.board.agent or recall()[0]
        if not player or player.GAME != "lexicon":
            return {}
        return {
            "says": [player.signal_for(meaning) for meaning in range(player.meanings)],
            "understands": [player.meaning_of(signal) for signal in range(player.signals)],
        }
