"""The speaking side of a robot on the air: it visits a listener, and plays an act with it."""

from time import ticks_diff, ticks_ms

from lexiboard.radio.retry import Retry
from lexicore import TYPE_CHECKING, const
from lexicore.act import act
from lexicore.radio import messages as r
from lexicore.radio.station import FRAME, HERE
from lexicore.wire import messages as m
from lexicore.wire.remote import RemotePlayer, pack, reply_to

if TYPE_CHECKING:
    from lexiboard.radio.node import Node
    from lexiboard.radio.visit import Visit

_PATIENCE_MS = const(2000)


class _Ended(Exception):
    """Holds the progress to report."""


class Visitor:
    """Plays the visits that its node is given. The node answers others in every wait."""

    visit: "Visit"

    def __init__(self, node: "Node") -> None:
        self.node = node
        self.board = node.board
        self.air = node.air
        self.retry = Retry()
        self.sequence = 0

    def overhear(self, byte: int) -> None:
        """A byte came down the cable."""

    def step(self, timeout_ms: int) -> bool:
        """Wait for a packet, and act on it. Return whether more is likely to follow at once."""
        form = self.node.attend(timeout_ms)[0]
        if self.node.visit and self.node.speaking():
            self.play(self.node.visit)
            self.node.release()
        return form != 0

    def play(self, visit: "Visit") -> None:
        self.visit = visit
        self.pointing = visit.channel.pointing
        try:
            self.join()
            listener = RemotePlayer(self.ask, self.board.agent.meanings)
            act(self.board.agent, listener, self, self)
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

    def carry(self, signal: int) -> int:
        """Make the signal, if the program can, and pass it through the act's channel."""
        if self.board.program:
            self.board.program.offer("emit", signal)
        return self.visit.channel.carry(signal)

    def exchange(self, meaning: int, signal: int, heard: int, guess: int) -> None:
        self.visit.turns.extend(bytes((meaning, signal, guess + 1)))
        if guess == meaning:
            self.board.succeeded()
        else:
            self.visit.failures += 1

    def ask(self, kind: int, payload: bytes = b"") -> bytes:
        self.node.await_report()
        self.sequence = (self.sequence + 1) & 255
        request = pack(kind, self.sequence, payload)
        patience_ms = _PATIENCE_MS + (0 if kind == r.JOIN else 1000 * self.visit.leeway)
        for timeout_ms in self.retry.timeouts(patience_ms):
            if reply := self.attempt(request, timeout_ms):
                self.retry.answered()
                declined, answer = reply
                if declined:
                    raise _Ended(r.LISTENER_FAILED if answer[0] == m.FAILED else r.BROKEN)
                return answer
            self.visit.retries += 1
        self.node.missed(self.visit.address)
        raise _Ended(r.BROKEN)

    def attempt(self, request: bytes, timeout_ms: int) -> "tuple[bool, bytes] | None":
        listener = self.visit.address
        self.air.send(listener, request)
        sent_at = ticks_ms()
        left = timeout_ms
        while left > 0:
            form, address, body = self.node.attend(min(left, 20))
            if self.node.visit is not self.visit:  # the host has moved on
                raise _Ended(r.BROKEN)
            if address == listener and form == HERE:
                self.air.send(listener, request)
            elif address == listener and form == FRAME and (reply := reply_to(request, body)):
                return reply
            left = timeout_ms - ticks_diff(ticks_ms(), sent_at)
        return None
