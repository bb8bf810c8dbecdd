import errno
import socket
from contextlib import closing

import pytest

from lexibot.links import LinkLost
from lexibot.radio.udp import UdpRadio


@pytest.mark.parametrize(("system", "advice"), [("darwin", "Local Network"), ("linux", "; join")])
def test_a_mac_that_denies_the_local_network_is_told_where_to_allow_it(monkeypatch, system, advice):
    def unreachable(*_):
        raise OSError(errno.EHOSTUNREACH, "No route to host")

    monkeypatch.setattr(socket.socket, "sendto", unreachable)
    monkeypatch.setattr("sys.platform", system)
    with closing(UdpRadio([("127.0.0.1", 9)])) as radio, pytest.raises(LinkLost, match=advice):
        radio.send(b"", b"packet")
