import hashlib
import hmac
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicore.radio import tunnel
from lexicore.radio.station import CALL, FRAME, HERE, Station

KEY = bytes(range(32))


def station(name=b"", key=KEY):
    return Station(key, os.urandom(8), name, hashlib.sha256)


def introduce(host, robot, now=0, robots_now=0):
    _, _, answer = robot.unwrap(b"host", host.call(now), robots_now)
    return host.unwrap(b"robot", answer, now)


@pytest.fixture
def pair():
    host, robot = station(), station(b"otter")
    assert introduce(host, robot) == (HERE, robot.identity, b"otter")
    return host, robot


def test_frames_go_both_ways_between_clocks_that_differ():
    host, robot = station(), station()
    introduce(host, robot, now=3, robots_now=90_000)
    request = host.wrap(b"robot", bytes(32), 603)
    assert len(request) == 73
    assert robot.unwrap(b"host", request, 90_600) == (FRAME, host.identity, bytes(32))
    reply = robot.wrap(b"host", b"reply", 90_600)
    assert host.unwrap(b"robot", reply, 603) == (FRAME, robot.identity, b"reply")


def test_the_tag_is_hmac_sha256(pair):
    packet = pair[0].wrap(b"robot", b"frame", 0)
    assert packet[-8:] == hmac.digest(KEY, packet[:-8], "sha256")[:8]


def test_a_shortened_or_changed_packet_is_rejected(pair):
    host, robot = pair
    packet = host.wrap(b"robot", b"frame", 0)
    damaged = [packet[:size] for size in range(len(packet))]
    for bit in range(8 * len(packet)):
        damaged.append((int.from_bytes(packet) ^ 1 << bit).to_bytes(len(packet)))
    assert {robot.unwrap(b"host", other, 0)[0] for other in damaged} == {0}
    assert robot.unwrap(b"host", packet, 0)[0] == FRAME


def test_another_teams_call_gets_no_answer():
    assert station().unwrap(b"host", station(key=bytes(32)).call(0), 0)[0] == 0


def test_a_packet_counts_once_and_cannot_redirect_replies(pair):
    host, robot = pair
    overtaken, packet = (host.wrap(b"robot", frame, 0) for frame in (b"one", b"two"))
    assert robot.unwrap(b"host", packet, 0)[0] == FRAME
    assert robot.unwrap(b"elsewhere", packet, 0)[0] == 0
    assert robot.unwrap(b"host", overtaken, 0)[0] == 0
    assert host.unwrap(b"robot", packet, 0)[0] == 0  # reflected
    assert robot.wrap(b"elsewhere", b"reply", 0)[0] == CALL


def test_a_packet_does_not_outlive_a_reboot_of_its_receiver(pair):
    host, _ = pair
    rebooted = station(b"otter")
    form, _, answer = rebooted.unwrap(b"host", host.wrap(b"robot", b"frame", 0), 0)
    assert form == CALL
    assert station().unwrap(b"robot", answer, 0)[0] == 0  # a host that has restarted as well
    assert host.unwrap(b"robot", answer, 0)[0] == HERE
    assert rebooted.unwrap(b"host", host.wrap(b"robot", b"frame", 0), 0)[0] == FRAME


def test_a_packet_that_was_held_back_goes_stale(pair):
    host, robot = pair
    assert robot.unwrap(b"host", host.wrap(b"robot", b"frame", 0), 6)[0] == CALL


def test_peers_are_forgotten_but_their_packets_never_count_again():
    robot = station()
    recorded = []
    for second in range(300):
        host = station()
        introduce(host, robot, robots_now=second)
        recorded.append(host.wrap(b"robot", b"frame", 0))
        assert robot.unwrap(b"%d" % second, recorded[-1], second)[0] == FRAME
        assert FRAME not in {robot.unwrap(b"x", packet, second)[0] for packet in recorded[-10:]}
    assert FRAME not in {robot.unwrap(b"x", packet, 300)[0] for packet in recorded}
    assert len(robot.peers) <= 64
    assert len(robot.identities) <= 64


@given(st.binary(max_size=300), st.binary(max_size=8), st.binary(min_size=1, max_size=73))
def test_a_gateways_line_survives_junk_and_is_safe_at_the_prompt(junk, address, packet):
    line = tunnel.wrap(address, packet)
    assert min(line) >= 32
    assert not set(line) & set(b"{}" + tunnel.RECEIPT)
    unwrapper = tunnel.Unwrapper()
    for byte in junk:
        unwrapper.feed(byte)
    cut = line[:3] + line[4:]
    assert list(filter(None, map(unwrapper.feed, cut + line))) == [(address, packet)]
