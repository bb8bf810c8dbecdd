"""Signals that robots really make and hear, through their programs' `emit` and `detect`."""

from lexibot.coordinator.seat import Seat
from lexibot.links import program
from lexicore.channel import Channel
from lexicore.fixed import NONE


class AudibleMedium:
    """The speaker makes each signal for people to hear, and the host still carries it."""

    def __init__(self, channel: Channel, speaker: Seat) -> None:
        self.pointing = channel.pointing
        self._channel = channel
        self._speaker = speaker

    def carry(self, signal: int) -> int:
        self._speaker.call_hook(program.emit, signal)
        return self._channel.carry(signal)


class PhysicalMedium:
    """The listener gets only what its own `detect` returns. One may be in use at a time."""

    def __init__(self, channel: Channel, speaker: Seat, listener: Seat) -> None:
        self.pointing = channel.pointing
        self._signals = channel.signals
        self._speaker = speaker
        self._listener = listener

    def carry(self, signal: int) -> int:
        speaker, listener = self._speaker, self._listener
        listener.persist(lambda: program.begin_detecting(listener.connection, self._signals))
        speaker.persist(lambda: program.emit(speaker.connection, signal))
        heard = listener.call_hook(program.detected)
        speaker.pass_on_prints()
        return NONE if heard is None else heard
