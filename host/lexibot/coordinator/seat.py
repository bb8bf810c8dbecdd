"""A place in the team: the link to its robot, and the twin that checks and restores it."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from struct import pack
from typing import Any, TypeVar

import msgspec

from lexibot.benches import Bench, Reached
from lexibot.errors import LexibotError
from lexibot.links import Link, LinkLost
from lexibot.links.connection import Cancelled, Connection, OutOfStep, RobotFailed
from lexibot.links.program import ProgramStatus, save_tables, take_prints
from lexibot.rules.errors import BadRule
from lexibot.runlog.rows import FaultKind, Latency, OnFault
from lexibot.settings.declarations import spelled
from lexibot.settings.games import GAMES
from lexicore.act import act
from lexicore.agent import Agent
from lexicore.channel import Channel
from lexicore.wire import messages as m
from lexicore.wire.robot import Robot

LONGEST_SILENCE = 10.0  # then the port is closed, and the robot is looked for on the others
SHORTEST_SILENCE = 2.0
SEARCH_PAUSE = 0.05

_Result = TypeVar("_Result")


class Disagreement(LexibotError):
    """A robot and its twin were given the same requests, and differ."""


class Seat:
    """The twin gets every request that the robot has answered, and must answer the same.

    So at any moment the twin holds what the robot held before the request in flight: a robot
    that has rebooted is restored to that, and asked again.
    """

    def __init__(
        self,
        reached: Reached,
        agent: Agent,
        rule: str,
        bench: Bench,
        wait: float,
        on_fault: OnFault,
        cancelled: threading.Event,
    ) -> None:
        self.name = reached.name
        self.twin = Robot()
        self.twin.set_agent(agent)
        self.latency = Latency()
        self.program = ProgramStatus()
        self.seed = 0
        self.stream = -1  # the robot is not yet in step with its twin
        self._in_step = False
        self._rule = rule
        self._bench = bench
        self._wait = wait
        self._on_fault = on_fault
        self._cancelled = cancelled
        self.connection = self._connect(reached.link)

    def enrol(self, seed: int, stream: int) -> None:
        """Bring the robot in step with a twin that the game has started or loaded."""
        self.seed, self.stream = seed, stream
        self._in_step = False
        self.persist(lambda: None)

    def ask(self, kind: int, payload: bytes = b"") -> bytes:
        """The robot's answer, once the twin has given the same."""
        foresee([self.twin], lambda: self.twin.respond(kind, payload))
        started = time.perf_counter()
        answer = self.persist(lambda: self.connection.ask(kind, payload))
        self.latency.add(time.perf_counter() - started)
        self.confirm(answer, self.twin.respond(kind, payload))
        return answer

    def confirm(self, answer: object, expected: object) -> None:
        if answer != expected:
            self.fault(FaultKind.DISAGREEMENT, f"it answered {answer!r} and its twin {expected!r}")
            raise Disagreement(
                f"the robot {self.name} disagrees with its twin, so its firmware or its memory"
                " differs from the host's; run `lexibot flash`"
            )

    def describe(self) -> dict[str, Any]:
        """Ask the robot about itself, and allow for what it says of its program."""
        about = self._recovering(lambda: self.connection.describe())
        self.program = msgspec.convert(about.get("program") or {}, ProgramStatus)
        self.connection.leeway = self.program.seconds
        if self.program.problem:
            self.fault(FaultKind.PROGRAM, self.program.problem)
        return about

    def read_table(self) -> bytes:
        """Read all the robot's state back, and so check it; return its table, which comes first."""
        offsets = range(0, self.twin.state.words, m.CHUNK_WORDS)
        state = b"".join(self.ask(m.READ, pack("<H", offset)) for offset in offsets)
        return state[: 2 * len(self.twin.agent.table.cells)]

    def save(self, meaning_names: tuple[str, ...]) -> None:
        """Have the robot keep its tables. If it cannot, the run is none the worse."""

        def attempt() -> None:
            try:
                save_tables(self.connection, meaning_names)
            except RobotFailed as error:
                self.fault(
                    FaultKind.UNSAVED,
                    f"it could not save its tables, and keeps any earlier ({error})",
                )

        self.persist(attempt)

    def fault(self, kind: FaultKind, detail: str) -> None:
        self._on_fault(self.name, kind, detail)

    def call_hook(self, request: Callable[..., _Result], *arguments: int) -> _Result:
        """Make one of the requests of `links.program`, and pass on what the hook prints."""
        result = self.persist(lambda: request(self.connection, *arguments))
        self.pass_on_prints()
        return result

    def pass_on_prints(self) -> None:
        """Report what the robot's program has printed."""
        self.persist(self._report_prints)

    def _report_prints(self) -> None:
        for line in take_prints(self.connection) if self.program.loaded else ():
            self.fault(FaultKind.PRINT, line)

    def persist(self, request: Callable[[], _Result]) -> _Result:
        """Make a request, finding and restoring the robot as often as it takes."""

        def attempt() -> _Result:
            if not self._in_step:
                self._restore()
            return request()

        return self._recovering(attempt)

    def _recovering(self, attempt: Callable[[], _Result]) -> _Result:
        deadline = time.monotonic() + self._wait
        troubles = 0
        while True:
            try:
                return attempt()
            except OutOfStep:
                self.fault(FaultKind.REBOOT, "it lost its place in the run, and is restored")
            except LinkLost as error:
                if not troubles:  # a slow hook may have used the time up
                    deadline = time.monotonic() + self._wait
                self.fault(FaultKind.LOST, f"{error}; waiting up to {self._wait:g} s for it")
                self._reconnect(deadline)
            except RobotFailed as error:
                with suppress(LinkLost, OutOfStep, RobotFailed):  # they may say why
                    self._report_prints()
                self.fault(FaultKind.FAILURE, str(error))
                raise LexibotError(self._explain(error)) from None
            self._in_step = False
            troubles += 1
            if troubles > 10 and time.monotonic() > deadline:
                raise LexibotError(f"the robot {self.name} keeps rebooting; check its power")

    def _explain(self, error: RobotFailed) -> str:
        if str(error) == "ImportError: a micro:bit holds one rule":
            return (
                f"the robot {self.name} is a micro:bit, and holds another rule;"
                f" run `lexibot flash {_flash_options(self._rule)}`"
            )
        if str(error).startswith(("ImportError", "ModuleNotFoundError")):
            option = " --rule FILE" if self._rule.startswith("rule_") else ""
            return f"the robot {self.name} does not have this rule; run `lexibot flash{option}`"
        return f"the robot {self.name} failed with {error}"

    def _connect(self, link: Link) -> Connection:
        def on_retry(retries: int) -> None:
            self.fault(FaultKind.RETRY, f"a request was sent {retries + 1} times")

        patience = min(LONGEST_SILENCE, max(SHORTEST_SILENCE, self._wait))
        connection = Connection(link, patience, on_retry, self._cancelled)
        connection.leeway = self.program.seconds
        return connection

    def _reconnect(self, deadline: float) -> None:
        self.connection.link.close()
        while True:
            with suppress(LinkLost):
                if link := self._bench.find(self.name):
                    self.connection = self._connect(link)
                    self.fault(FaultKind.FOUND, f"it is back on {link.address}")
                    return
            if time.monotonic() >= deadline:
                raise LexibotError(f"the robot {self.name} stayed away for {self._wait:g} s")
            if self._cancelled.wait(SEARCH_PAUSE):
                raise Cancelled

    def _restore(self) -> None:
        """Start the robot afresh from its seed, then write whatever its twin has learned since."""
        if (name := self.connection.hello()) not in (self.name, ""):
            raise LinkLost(f"{name} now answers on {self.connection.link.address}")
        mirror = Robot()  # what the robot holds so far

        def tell(kind: int, payload: bytes) -> None:
            self.confirm(self.connection.ask(kind, payload), mirror.respond(kind, payload))

        def write_differences(start: int, stop: int) -> None:
            self.twin.state.pull()
            mirror.state.pull()
            for at in range(start, stop, m.CHUNK_WORDS):
                indices = range(at, min(stop, at + m.CHUNK_WORDS))
                words = [self.twin.state.word(index) for index in indices]
                if words != [mirror.state.word(index) for index in indices]:
                    tell(m.WRITE, pack(f"<H{len(words)}h", at, *words))

        table = self.twin.agent.table
        tell(m.SETUP, bytes((table.rows, table.columns)) + self._rule.encode())
        # The integers go first: a rule's parameters are among them, and may shape its start.
        write_differences(len(table.cells), len(table.cells) + 2 * len(mirror.state.numbers))
        start = pack("<3H", self.seed & 0x7FFF, self.seed >> 15, self.stream)
        with suppress(BadRule):  # it only saves writes, and the run never resets from such values
            foresee([mirror], lambda: mirror.respond(m.START, start))
            tell(m.START, start)
        write_differences(0, mirror.state.words)
        tell(m.CHECK, bytes((m.NO_OUTCOME,)))
        self._in_step = True


def _flash_options(wire_name: str) -> str:
    """Spell the options that put this rule on a micro:bit."""
    game, _, rule = wire_name.partition(".")
    if not rule:
        return "--rule FILE"
    usual = spelled(rule) == GAMES[game]().rule
    return f"--game {game}" if usual else f"--game {game} --rule {spelled(rule)}"


def foresee(twins: Sequence[Robot], play: Callable[[], object]) -> None:
    """Let the twins try what their robots are about to do, and then undo it.

    A user's rule is guarded only on the host. So it fails there first, with its line, and no
    board hangs or writes outside its arrays. A built-in rule needs no try.
    """
    if not any(getattr(twin.agent, "GUARDED", False) for twin in twins):
        return
    states = [twin.state for twin in twins]
    for state in states:
        state.pull()
    earlier = [(cells, cells[:]) for state in states for cells in state.arrays]
    try:
        play()
    finally:
        for cells, values in earlier:
            cells[:] = values
        for state in states:
            state.push()


def foresee_act(speaker: Seat, listener: Seat, channel: Channel) -> None:
    """`foresee` an act that two robots will play without the host."""
    twins = speaker.twin.agent, listener.twin.agent
    foresee([speaker.twin, listener.twin], lambda: act(*twins, deepcopy(channel), _NoLog()))


class _NoLog:
    def exchange(self, meaning: int, signal: int, heard: int, guess: int) -> None:
        pass
