"""An act that two robots play directly with each other, as its speaker knows it."""

from struct import unpack

from lexicore.channel import Channel
from lexicore.radio import messages as r


class Visit:
    def __init__(self, address: bytes, ticket: bytes, leeway: int, channel: Channel) -> None:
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
        """The reply to a REPORT."""
        if self.error:
            raise self.error
        turns = self.turns[r.TURN_BYTES * first : r.TURN_BYTES * (first + r.REPORT_TURNS)]
        return bytes((self.progress | min(self.retries, 63) << r.PROGRESS_BITS,)) + turns


def ordered(order: bytes, signals: int) -> Visit:
    """The visit that an ACT asks for."""
    ticket, leeway, noise, pointing, *generator = unpack(r.ORDER, order[: r.ORDER_BYTES])
    channel = Channel(signals, noise, pointing)
    for i, word in enumerate(generator):
        channel.generator.state[i] = word
    return Visit(order[r.ORDER_BYTES :], ticket, leeway, channel)
