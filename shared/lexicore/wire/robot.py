"""The robot's end of the protocol: what each request does."""

from lexicore import TYPE_CHECKING, rules
from lexicore.fixed import NONE
from lexicore.state import State
from lexicore.wire import messages as m
from lexicore.wire.frames import HEADER, MAX_FRAME, MAX_PAYLOAD, put_word, word_at

if TYPE_CHECKING:
    from typing import Any

MAX_SIZE = 64  # rows or columns of a table


def put_bytes(reply: bytearray, at: int, data: bytes, offset: int) -> int:
    """Copy as much of data[offset:] as fits; return where it ends."""
    for i in range(offset, min(len(data), offset + HEADER + MAX_PAYLOAD - at)):
        reply[at] = data[i]
        at += 1
    return at


class Robot:
    """Serves one agent. The firmware adds what only a board can do."""

    # The request's kind says which game's agent it expects; the wrong one fails the request.
    agent: "Any"
    state: State

    def __init__(self, name: bytes = b"") -> None:
        self.name = name
        self.rule = ""
        self.failure = b""
        self.agent = None

    def adopt(self, agent: "Any") -> None:
        self.agent = agent
        self.state = State(agent, agent.table.cells)

    def succeeded(self) -> None:
        """An exchange was understood, or a trial was rewarded."""

    def respond(self, kind: int, payload: bytes = b"") -> bytes:
        """Serve a request that needs no frame, as a twin's does not."""
        reply = bytearray(MAX_FRAME)
        request = bytearray(bytes((kind, 0)) + payload)
        return bytes(reply[HEADER : self.serve(request, len(request), reply)])

    def serve(self, request: bytearray, end: int, reply: bytearray) -> int:
        """Carry out a request whose payload ends at `end`; return where the reply's ends."""
        kind = request[0]
        agent = self.agent
        if kind == m.STEP and end == 5:
            reply[2] = agent.step(_below(request[4], agent.inputs), word_at(request, 2))
            return 3
        if kind == m.SPEAK and end == 4:
            self.settle(request[2])
            reply[2] = agent.speak(_below(request[3], agent.meanings))
            reply[3] = agent.meaning
            return 4
        if kind == m.LISTEN and end == 4:
            self.settle(request[2])
            reply[2] = agent.listen(_below(request[3], agent.signals)) + 1
            return 3
        if kind == m.FINISH and end == 4:
            agent.finish(word_at(request, 2))
            if word_at(request, 2) > 0:
                self.succeeded()
            return 2
        if kind == m.GIVE_UP and end == 2:
            agent.give_up()
            return 2
        return self.serve_upkeep(request, end, reply)

    def serve_upkeep(self, request: bytearray, end: int, reply: bytearray) -> int:
        kind = request[0]
        if kind == m.CHECK and end == 3:
            self.settle(request[2])
            fingerprint = self.state.fingerprint()
            reply[2] = fingerprint >> 16
            return put_word(reply, 3, fingerprint)
        if kind == m.READ and end == 4:
            return self.read(word_at(request, 2) & 0xFFFF, reply)
        if kind == m.WRITE and end >= 4:
            self.write(word_at(request, 2) & 0xFFFF, request, end)
            return 2
        if kind == m.START and end == 8:
            seed = (word_at(request, 2) & 0x7FFF) | ((word_at(request, 4) & 0x7FFF) << 15)
            self.agent.start(seed, word_at(request, 6) & 0xFFFF)
            return 2
        if kind == m.SETUP and end > 4:
            self.set_up(bytes(request[4:end]).decode(), request[2], request[3])
            return put_word(reply, 2, self.state.words)
        if kind == m.HELLO:
            reply[2] = m.PROTOCOL
            return put_bytes(reply, 3, self.name, 0)
        if kind == m.EXPLAIN and end == 4:
            return put_bytes(reply, 2, self.failure, word_at(request, 2) & 0xFFFF)
        raise ValueError("unknown request")

    def settle(self, outcome: int) -> None:
        """Let the player learn how its previous exchange ended."""
        if outcome >= m.POINTED:
            self.agent.after_listening(False, _below(outcome - m.POINTED, self.agent.meanings))
        elif outcome >= m.HEARD:
            self.agent.after_listening(outcome > m.HEARD, NONE)
        elif outcome >= m.SPOKE:
            self.agent.after_speaking(outcome > m.SPOKE)
        if outcome == m.SPOKE + 1 or outcome == m.HEARD + 1:
            self.succeeded()

    def set_up(self, rule: str, rows: int, columns: int) -> None:
        if not (0 < rows <= MAX_SIZE and 0 < columns <= MAX_SIZE):
            raise ValueError("a table has 1 to 64 rows and columns")
        self.adopt(rules.find(rule)(rows, columns))
        self.rule = rule

    def read(self, offset: int, reply: bytearray) -> int:
        self.state.pull()
        end = HEADER
        for index in range(offset, min(offset + m.CHUNK_WORDS, self.state.words)):
            end = put_word(reply, end, self.state.word(index))
        return end

    def write(self, offset: int, request: bytearray, end: int) -> None:
        self.state.pull()
        for i in range((end - 4) >> 1):
            self.state.set_word(offset + i, word_at(request, 4 + 2 * i))
        self.state.push()


def _below(value: int, limit: int) -> int:
    if value >= limit:
        raise ValueError("a value is outside the robot's table")
    return value
