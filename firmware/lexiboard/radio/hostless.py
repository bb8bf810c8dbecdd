"""A robot with no host: it finds its team, and speaks to one of them now and then.

A robot is settled once it has been understood throughout several acts in a row. It then learns
nothing from a robot that is not, so a latecomer takes up the team's language and cannot upset it.
"""

from binascii import crc32
from os import urandom
from random import choice, randrange, seed
from struct import pack, unpack
from time import ticks_add, ticks_diff, ticks_ms

from lexiboard import storage
from lexiboard.radio.node import Node
from lexiboard.radio.visit import Visit
from lexiboard.radio.visitor import Visitor
from lexiboard.saved_agent import recall
from lexicore import TYPE_CHECKING, const
from lexicore.channel import Channel
from lexicore.fixed import NONE
from lexicore.radio import messages as r
from lexicore.wire import fields as at
from lexicore.wire import messages as m

if TYPE_CHECKING:
    from typing import Any

    from lexiboard.board import BoardRobot
    from lexiboard.radio.air import Air

_SETTLING_ACTS = const(8)
_PAUSE_MS = const(60)  # between acts, on average; random, so that robots fall out of step
_SETTLED_PAUSE_MS = const(500)
_LONELY_CALL_SECONDS = const(1)
_CALL_SECONDS = const(5)
_GUEST_SECONDS = const(3)  # longer than a speaker keeps trying
_HOOK_SECONDS = const(10)  # for a robot to show a success
_LONGEST_SAVE_PAUSE = const(3600)  # seconds; 100,000 erases then take eleven years


class Member(Node):
    """The answering side: it knows its team, and admits any of them while it is idle."""

    def __init__(self, board: "BoardRobot", air: "Air", terms: bytes, names: "list[str]") -> None:
        super().__init__(board, air)
        self.player = board.agent
        self.ticket = self.terms = terms
        self.names = names
        self.problem = ""
        self.leeway = _HOOK_SECONDS if board.program else 0
        self.neighbours: list[bytes] = []
        self.streak = 0
        self.guest_until = 0  # by the air's seconds

    def met(self, address: bytes) -> None:
        if address not in self.neighbours:
            self.neighbours.append(address)

    def missed(self, address: bytes) -> None:
        if address in self.neighbours:
            self.neighbours.remove(address)

    def settled(self) -> bool:
        return self.streak >= _SETTLING_ACTS

    def facing(self, settled: int) -> None:
        if self.free():
            self.player.learning = int(settled or not self.settled())

    def free(self) -> bool:
        """Whether no host has set the robot up. One that has keeps it until it reboots."""
        return self.board.agent is self.player

    def failed(self, error: Exception) -> None:
        """Keep what the rule or a hook raised for whoever listens, as no host hears of it."""
        self.problem = type(error).__name__ + ": " + str(error)

    def listening(self) -> bool:
        return self.guest_until > self.air.seconds

    def join(self, sequence: int, payload: bytes) -> bytes:
        if self.free() and self.speaking():
            return bytes(2)
        if self.free() and not self.listening():
            self.guest = b""
        return super().join(sequence, payload)

    def serve(self, request: bytearray, end: int, reply: bytearray) -> int:
        try:
            end = super().serve(request, end, reply)
        except Exception as error:
            if self.caller == self.guest:
                self.failed(error)
            raise
        if self.caller == self.guest and self.free():
            # A guest that has finished still gets its last reply again, until another is admitted.
            kind = request[at.KIND]
            if kind == m.CHECK:
                self.guest_until = 0
            elif kind == m.LISTEN or (kind == r.JOIN and reply[at.ANSWER]):
                self.guest_until = self.air.seconds + _GUEST_SECONDS + self.leeway
        return end

    def vocabulary(self) -> "dict[str, Any]":
        words = super().vocabulary()
        if self.free():
            words.update(settled=self.settled(), names=self.names, problem=self.problem)
        return words


class Hostless(Visitor):
    """The speaking side: it calls for its team, visits one of them, and saves what it learns."""

    node: Member

    def __init__(self, board: "BoardRobot", air: "Air", game: "dict[str, Any]") -> None:
        shape = game["rule"], game["meanings"], game["signals"]
        board.set_up(*shape)
        kept = storage.summary() or {}
        fitting = (kept.get("rule"), kept.get("rows"), kept.get("columns")) == shape
        remembered = recall()[0] if fitting else None
        if remembered:
            board.set_agent(remembered)
        self.player = board.agent
        for name, value in game["integers"].items():
            setattr(self.player, name, value)

        # Robots that were flashed for different games do not admit each other.
        terms = pack("<I", crc32(repr(shape + (self.player.pointing,)).encode()))
        super().__init__(Member(board, air, terms, game["names"]))
        self.saved: list[int] | None = None  # what the tables in flash say
        self.call_at = self.save_at = 0  # by the air's seconds
        self.save_pause = 1
        self.pause_ms = game.get("pause_ms", _PAUSE_MS)
        self.waits = game.get("waits")  # until it is first listened to
        self.speak_at = ticks_ms()
        chance = unpack("<I", urandom(4))[0] >> 2
        seed(chance)
        if remembered:
            self.node.streak, self.saved = _SETTLING_ACTS, self.node.vocabulary()["says"]
        else:
            self.player.start(chance, 0)

    def step(self, timeout_ms: int) -> bool:
        node = self.node
        if not node.free() and node.ticket == node.terms:
            node.ticket = node.guest = b""
        busy = super().step(timeout_ms)
        if not node.free():
            return busy
        if self.air.seconds >= self.call_at:
            self.air.call()
            pause = _CALL_SECONDS if node.neighbours else _LONELY_CALL_SECONDS
            self.call_at = self.air.seconds + pause
        if not node.listening() and ticks_diff(ticks_ms(), self.speak_at) >= 0:
            if node.neighbours and (node.words or not self.waits):
                self.speak()
            pause = max(self.pause_ms, _SETTLED_PAUSE_MS if node.settled() else 0)
            self.speak_at = ticks_add(ticks_ms(), randrange(2 * pause + 1))
        return busy or node.listening()

    def speak(self) -> None:
        node, player = self.node, self.player
        node.guest = b""
        if node.settled() and not self.coherent():  # else it could be neither learned nor changed
            node.streak = 0
        channel = Channel(player.signals, 0, player.pointing)
        node.visit = visit = Visit(choice(node.neighbours), node.ticket, node.leeway, channel)
        self.play(visit)
        if visit.error:
            node.failed(visit.error)
        if visit.progress == r.PLAYED and player.learning:
            node.streak = 0 if visit.failures else min(node.streak + 1, _SETTLING_ACTS)
        player.learning = 1
        if node.free() and node.settled() and self.air.seconds >= self.save_at:
            self.save()

    def coherent(self) -> bool:
        """Whether the robot would understand all that it says."""
        for meaning in range(self.player.meanings):
            signal = self.player.signal_for(meaning)
            if signal == NONE or self.player.meaning_of(signal) != meaning:
                return False
        return True

    def save(self) -> None:
        """Save the tables if the words have changed; the entries go on changing for ever."""
        says = self.node.vocabulary()["says"]
        if says == self.saved:
            return
        self.save_at = self.air.seconds + self.save_pause
        self.save_pause = min(4 * self.save_pause, _LONGEST_SAVE_PAUSE)
        try:
            storage.save(self.board.rule, self.player, self.board.state, "\n".join(self.node.names))
            self.saved = says
        except OSError as error:
            self.node.problem = "it could not save its tables: " + repr(error)
