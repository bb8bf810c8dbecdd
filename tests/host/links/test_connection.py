"""Requests over a link whose robot is slow, or loses frames."""

from collections import deque

import pytest

from lexibot.links import LinkLost
from lexibot.links.connection import Connection
from lexibot.links.virtual import VirtualLink
from lexicore.wire.frames import HEADER
from lexicore.wire.robot import put_bytes


class Hesitant(VirtualLink):
    """Says nothing until its third frame. The first two are answered late, or never."""

    def __init__(self, *, loses):
        super().__init__("ada")
        self.loses = loses
        self.sent = 0
        self.replies = deque()

    def send(self, frame):
        self.sent += 1
        if self.sent > 2 or not self.loses:
            super().send(frame)
            self.replies.append(super().receive(0))

    def receive(self, timeout):
        return self.replies.popleft() if self.sent > 2 and self.replies else None


@pytest.mark.parametrize(("loses", "reported"), [(True, [2]), (False, [])], ids=["lost", "late"])
def test_only_a_lost_frame_is_a_fault(loses, reported):
    retries = []
    connection = Connection(Hesitant(loses=loses), 60, retries.append)
    assert [connection.hello() for _ in range(3)] == ["ada"] * 3
    assert retries == reported


def test_a_description_that_a_reboot_cuts_short_means_a_lost_link():
    link = VirtualLink("ada")
    chunks = [b"", b'{"machine": "Raspberry Pi Pico"}']
    link.responder.robot.serve = lambda _, end, reply: put_bytes(reply, HEADER, chunks.pop(), 0)
    with pytest.raises(LinkLost, match="cut short"):
        Connection(link, 60).describe()
