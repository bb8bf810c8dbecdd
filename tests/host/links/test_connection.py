"""Requests over a link whose robot is slow, or loses frames."""

import inspect
import logging
import re
from collections import deque

import pytest

from lexibot.links import LinkLost
from lexibot.links.connection import REQUEST_NAMES, Connection, OutOfStep
from lexibot.links.virtual import VirtualLink
from lexicore.radio import messages as r
from lexicore.wire import fields
from lexicore.wire import messages as m
from lexicore.wire.frames import put_bytes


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
    link.responder.serve = lambda _, end, reply: put_bytes(reply, fields.PAYLOAD, chunks.pop())
    with pytest.raises(LinkLost, match="cut short"):
        Connection(link, 60).describe()


def test_each_frame_is_logged_in_words(caplog):
    connection = Connection(VirtualLink("ada"), 60)
    connection.hello()
    assert caplog.messages == []
    with caplog.at_level(logging.DEBUG, "lexibot"):
        connection.hello()
        with pytest.raises(OutOfStep):
            connection.ask(m.SPEAK, b"\0\3")
    assert [re.sub(r"#\d+", "#N", line) for line in caplog.messages] == [
        "to virtual: HELLO #N []",
        f"from virtual: HELLO reply #N [{m.PROTOCOL:02x} 61 64 61]",
        "to virtual: SPEAK #N [00 03]",
        "from virtual: SPEAK declined #N [00]",
    ]


@pytest.mark.parametrize("module", [m, r])
def test_every_request_is_logged_by_its_name(module):
    requests = re.findall(r"^(\w+) = const\((\d+)\) .*->", inspect.getsource(module), re.MULTILINE)
    assert len(requests) >= 5
    assert [REQUEST_NAMES[int(kind)] for _, kind in requests] == [name for name, _ in requests]


def test_a_robots_words_cannot_steer_the_terminal():
    link = VirtualLink("a\x1b[2J")
    assert Connection(link, 60).hello() == r"a\x1b[2J"
    link.responder.serve = lambda _, end, reply: put_bytes(reply, 2, rb'{"a": {"b": "\u001b"}}')
    assert Connection(link, 60).describe() == {"a": {"b": r"\x1b"}}
