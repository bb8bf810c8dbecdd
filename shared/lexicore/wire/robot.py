"""The robot's end of the protocol: what each request does."""

from lexicore import TYPE_CHECKING, rules
from lexicore.fixed import NONE
from lexicore.state import State
from lexicore.wire import fields as at
from lexicore.wire import messages as m
from lexicore.wire.frames import offset_in, put_bytes, put_word, word_at

if TYPE_CHECKING:
    from typing import Any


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

    def set_agent(self, agent: "Any") -> None:
        self.agent = agent
        self.state = State(agent, agent.table.cells)

    def succeeded(self) -> None:
        """An exchange was understood, or a trial was rewarded."""

    def respond(self, kind: int, payload: bytes = b"") -> bytes:
        """Serve a request that needs no frame, as a twin's does not."""
        reply = bytearray(m.MAX_FRAME)
        request = bytearray(bytes((kind, 0)) + payload)
        return bytes(reply[at.PAYLOAD : self.serve(request, len(request), reply)])

    def serve(self, request: bytearray, end: int, reply: bytearray) -> int:
        """Carry out a request whose payload ends at `end`; return where the reply's ends."""
        kind = request[at.KIND]
        agent = self.agent
        if kind == m.STEP and end == at.SEEN + 1:
            seen = _below(request[at.SEEN], agent.inputs)
            reply[at.ANSWER] = agent.step(seen, word_at(request, at.REWARD))
            return at.ANSWER + 1
        if kind == m.SPEAK and end == at.TURN + 1:
            self.settle(request[at.OUTCOME])
            reply[at.ANSWER] = agent.speak(_below(request[at.TURN], agent.meanings))
            reply[at.MEANING] = agent.meaning
            return at.MEANING + 1
        if kind == m.LISTEN and end == at.SIGNAL + 1:
            self.settle(request[at.OUTCOME])
            reply[at.ANSWER] = agent.listen(_below(request[at.SIGNAL], agent.signals)) + 1
            return at.ANSWER + 1
        if kind == m.FINISH and end == at.REWARD + 2:
            reward = word_at(request, at.REWARD)
            agent.finish(reward)
            if reward > 0:
                self.succeeded()
            return at.PAYLOAD
        if kind == m.GIVE_UP and end == at.PAYLOAD:
            agent.give_up()
            return at.PAYLOAD
        if kind == m.SAY and end == at.TOPIC + 1:
            self.settle(request[at.OUTCOME])
            reply[at.ANSWER] = agent.say(_below(request[at.TOPIC], agent.meanings))
            return at.ANSWER + 1
        return self.serve_upkeep(request, end, reply)

    def serve_upkeep(self, request: bytearray, end: int, reply: bytearray) -> int:
        """Carry out a request that is no move of a game."""
        kind = request[at.KIND]
        if kind == m.CHECK and end == at.OUTCOME + 1:
            self.settle(request[at.OUTCOME])
            fingerprint = self.state.fingerprint()
            reply[at.ANSWER] = fingerprint >> 16
            return put_word(reply, at.ANSWER + 1, fingerprint)
        if kind == m.READ and end == at.CHUNK:
            return self.read(offset_in(request), reply)
        if kind == m.WRITE and end >= at.CHUNK:
            self.write(offset_in(request), request, end)
            return at.PAYLOAD
        if kind == m.START and end == at.STREAM + 2:
            low, high = word_at(request, at.SEED_LOW), word_at(request, at.SEED_HIGH)
            seed = (low & 0x7FFF) | ((high & 0x7FFF) << 15)
            self.agent.start(seed, word_at(request, at.STREAM) & 0xFFFF)
            return at.PAYLOAD
        if kind == m.SETUP and end > at.RULE:
            rule = bytes(request[at.RULE : end]).decode()
            self.set_up(rule, request[at.ROWS], request[at.COLUMNS])
            return put_word(reply, at.ANSWER, self.state.words)
        if kind == m.HELLO:
            reply[at.ANSWER] = m.PROTOCOL
            return put_bytes(reply, at.NAME, self.name)
        if kind == m.EXPLAIN and end == at.CHUNK:
            return put_bytes(reply, at.PAYLOAD, self.failure, offset_in(request))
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
        if not (0 < rows <= m.MAX_SIZE and 0 < columns <= m.MAX_SIZE):
            raise ValueError("a table has 1 to 64 rows and columns")
        self.set_agent(rules.find(rule)(rows, columns))
        self.rule = rule

    def read(self, offset: int, reply: bytearray) -> int:
        self.state.pull()
        end = at.PAYLOAD
        for index in range(offset, min(offset + m.CHUNK_WORDS, self.state.words)):
            end = put_word(reply, end, self.state.word(index))
        return end

    def write(self, offset: int, request: bytearray, end: int) -> None:
        self.state.pull()
        for i in range((end - at.CHUNK) >> 1):
            self.state.set_word(offset + i, word_at(request, at.CHUNK + 2 * i))
        self.state.push()


def _below(value: int, limit: int) -> int:
    if value >= limit:
        raise ValueError("a value is outside the robot's table")
    return value
