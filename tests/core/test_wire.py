"""Frames, their spelling on a serial line, and a robot that nothing can stop."""

import binascii
from struct import pack as pack_values

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexibot.rules.spec import built_in
from lexicore.wire import messages as m
from lexicore.wire.line import Decoder
from lexicore.wire.remote import pack, unpack
from lexicore.wire.responder import Responder
from lexicore.wire.robot import Robot
from support.fixtures import spelled

byte = st.integers(0, 255)
frames = st.builds(pack, byte, byte, st.binary(max_size=m.MAX_PAYLOAD))
RULES = [f"{g}.{name.replace('-', '_')}" for g in ("lexicon", "oneway") for name in built_in(g)]


def decoded(text):
    decoder = Decoder()
    return [bytes(decoder.frame[:size]) for byte in text if (size := decoder.feed(byte))]


def answer(responder, kind, sequence, payload=b""):
    frame = pack(kind, sequence, payload)
    size = responder.answer(bytearray(frame), len(frame))
    return unpack(bytes(responder.reply[:size]))


def test_exact_bytes():
    frame = pack(m.SPEAK, 7, bytes((m.SPOKE + 1, 3)))
    assert frame == b"\x16\x07\x02\x03" + pack_values("<H", binascii.crc_hqx(frame[:4], 0xFFFB))
    assert spelled(frame) == "{5PL20jng}"


@given(byte, byte, st.binary(max_size=m.MAX_PAYLOAD))
def test_every_value_round_trips_in_characters_that_the_repl_ignores(kind, sequence, payload):
    text = spelled(pack(kind, sequence, payload)).encode()
    assert len(text) <= 63
    assert min(text) >= ord("0")
    assert max(text) < 127
    assert [unpack(frame) for frame in decoded(text)] == [(kind, sequence, payload)]


@given(st.binary(max_size=300), frames, st.integers(0, 44), frames)
def test_a_frame_is_found_after_junk_and_half_a_frame(junk, cut_off, length, frame):
    text = junk + spelled(cut_off).encode()[:-1][:length] + spelled(frame).encode()
    assert decoded(text)[-1] == frame


@given(frames, st.data())
def test_a_changed_or_shortened_frame_is_rejected(frame, data):
    at = data.draw(st.integers(0, len(frame) - 1))
    changed = bytearray(frame)
    changed[at] ^= data.draw(st.integers(1, 255))
    assert unpack(bytes(changed)) is None
    assert unpack(frame[:at]) is None


def test_an_endless_frame_takes_no_memory():
    decoder = Decoder()
    assert not any(decoder.feed(byte) for byte in b"{" + b"A" * 10_000 + b"}")
    assert (len(decoder.digits), len(decoder.frame)) == (43, 32)


@pytest.fixture
def responder():
    responder = Responder(Robot())
    answer(responder, m.SETUP, 254, b"\4\4lexicon.aco")
    answer(responder, m.START, 255, pack_values("<3H", 1, 0, 2))
    return responder


def test_a_repeated_request_learns_once(responder):
    answer(responder, m.SPEAK, 0, b"\0\0")
    first = answer(responder, m.SPEAK, 1, bytes((m.SPOKE, 1)))
    fingerprint = responder.robot.state.fingerprint()
    answer(responder, m.HELLO, 9)
    assert answer(responder, m.SPEAK, 1, bytes((m.SPOKE, 1))) == first
    assert responder.robot.state.fingerprint() == fingerprint


@pytest.mark.parametrize("sequence", [254, 1, 100])
def test_a_late_or_early_request_changes_nothing(responder, sequence):
    fingerprint = responder.robot.state.fingerprint()
    kind, _, payload = answer(responder, m.SPEAK, sequence, bytes((m.SPOKE, 0)))
    assert (kind, payload) == (m.SPEAK | m.REPLY | m.PROBLEM, bytes((m.OUT_OF_STEP,)))
    assert responder.robot.state.fingerprint() == fingerprint


def test_a_reply_is_not_answered(responder):
    assert answer(responder, m.HELLO | m.REPLY, 0) is None


small = st.lists(st.integers(0, 5) | byte, max_size=6).map(bytes)
requests = st.tuples(st.integers(1, m.SAY) | st.integers(0, 63), small | st.binary(max_size=28))


@settings(max_examples=300)
@given(st.sampled_from(RULES), st.lists(requests, max_size=30))
def test_no_request_stops_a_robot(rule, requests):
    responder = Responder(Robot(b"ada"))
    sequence = 0
    answer(responder, m.SETUP, sequence, b"\3\5" + rule.encode())
    for kind, payload in requests:
        sequence += kind >= m.SETUP
        assert answer(responder, kind, sequence, payload)[0] & ~m.PROBLEM == kind | m.REPLY
    assert answer(responder, m.HELLO, 0)[2] == bytes((m.PROTOCOL,)) + b"ada"


@pytest.mark.parametrize("rule", RULES)
@given(data=st.data())
@settings(max_examples=15)
def test_the_fingerprint_covers_every_word_of_the_state(rule, data):
    robot = Robot()
    robot.set_up(rule, 3, 5)
    before = robot.state.fingerprint()
    index = data.draw(st.integers(0, robot.state.words - 1))
    word = robot.state.word(index) ^ 1 << data.draw(st.integers(0, 14))
    robot.respond(m.WRITE, pack_values("<Hh", index, word))
    assert robot.respond(m.READ, pack_values("<H", index))[:2] == pack_values("<h", word)
    assert robot.state.fingerprint() != before
