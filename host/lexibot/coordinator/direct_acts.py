"""Acts that two robots play directly with each other, and then report."""

import math
import os
import time
from collections.abc import Iterator, Sequence
from struct import pack
from typing import NamedTuple

from lexibot.benches import OnAir
from lexibot.coordinator.seat import Seat, foresee_act
from lexibot.errors import LexibotError
from lexibot.links.connection import RobotFailed
from lexibot.runlog.rows import FaultKind
from lexicore.act import act
from lexicore.channel import Channel
from lexicore.games.roles import ActLog
from lexicore.radio import messages as r
from lexicore.wire.messages import EXPLAIN

FEWEST_TRIES = 3
_PROGRESS = (1 << r.PROGRESS_BITS) - 1


class _Report(NamedTuple):
    progress: int
    retries: int
    turns: bytes


class DirectActs:
    """A `PlayAct`. The twins move only once an act is over, so one that breaks off is undone by
    restoring both robots, and can be played again.
    """

    def __init__(self, seats: Sequence[Seat], bench: OnAir) -> None:
        self._seats = seats
        self._bench = bench

    def __call__(self, speaking: int, listening: int, channel: Channel, log: ActLog) -> None:
        speaker, listener = self._seats[speaking], self._seats[listening]
        foresee_act(speaker, listener, channel)
        report = self._play(speaker, listener, channel)
        if report.retries and not listener.program.seconds:  # a slow hook is no fault of the link
            speaker.fault(
                FaultKind.RETRY, f"it sent {report.retries} requests to {listener.name} again"
            )
        replay = _TwinCheck(speaker, listener, iter(report.turns), log)
        act(speaker.twin.agent, listener.twin.agent, channel, replay)

    def _play(self, speaker: Seat, listener: Seat, channel: Channel) -> _Report:
        deadline = time.monotonic() + self._bench.wait
        tries = 0
        while (report := self._try(speaker, listener, channel)).progress != r.PLAYED:
            if report.progress == r.LISTENER_FAILED:
                listener.persist(lambda: _raise_failure(listener))
            speaker.fault(
                FaultKind.REPLAY, f"its act with {listener.name} broke off, and is played again"
            )
            for seat in (speaker, listener):
                seat.enrol(seat.seed, seat.stream)
            tries += 1
            if tries >= FEWEST_TRIES and time.monotonic() > deadline:
                raise LexibotError(
                    f"the robots {speaker.name} and {listener.name} answer the host but not each"
                    " other; move them closer, or turn off the access point's client isolation"
                )
        return report

    def _try(self, speaker: Seat, listener: Seat, channel: Channel) -> _Report:
        ticket = os.urandom(r.TICKET_BYTES)
        listener.persist(lambda: listener.connection.ask(r.EXPECT, ticket))
        leeway = min(math.ceil(listener.program.seconds), 0xFFFF)
        tuning = channel.noise, channel.pointing, *channel.generator.state
        order = pack(r.ORDER, ticket, leeway, *tuning)
        order += self._bench.address_of(listener.name)
        # A speaker that is restored in here starts over, and finds its ticket used.
        return speaker.persist(lambda: _order(speaker, order))


def _order(speaker: Seat, order: bytes) -> _Report:
    ask = speaker.connection.ask
    ask(r.ACT, order)
    while (reply := ask(r.REPORT, b"\0"))[0] & _PROGRESS == r.PLAYING:
        pass  # the speaker holds each request until it has news, or for 150 ms
    progress, turns = reply[0] & _PROGRESS, reply[1:]
    if progress == r.PLAYED:
        for first in range(r.REPORT_TURNS, speaker.twin.agent.meanings, r.REPORT_TURNS):
            turns += ask(r.REPORT, bytes((first,)))[1:]
    return _Report(progress, reply[0] >> r.PROGRESS_BITS, turns)


def _raise_failure(seat: Seat) -> None:
    if reason := seat.connection.read_text(EXPLAIN):  # none if it has rebooted since
        raise RobotFailed(reason)


class _TwinCheck:
    """Compares each exchange of the twins with the one reported, before the log gets it."""

    def __init__(self, speaker: Seat, listener: Seat, turns: Iterator[int], log: ActLog) -> None:
        self._speaker = speaker
        self._listener = listener
        self._turns = turns
        self._log = log

    def exchange(self, meaning: int, signal: int, heard: int, guess: int) -> None:
        self._speaker.confirm((next(self._turns), next(self._turns)), (meaning, signal))
        self._listener.confirm(next(self._turns) - 1, guess)
        self._log.exchange(meaning, signal, heard, guess)
