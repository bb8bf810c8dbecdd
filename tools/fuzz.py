"""Coverage-guided fuzzing of the serial parser and of the robot behind it. Needs Linux.

Arguments go to libFuzzer: python -m tools.fuzz -max_total_time=600
"""

import importlib
import sys

from tools.cache import cached, pip_install

ATHERIS = "atheris==3.0.0"
RULES = [b"lexicon.exclusive", b"lexicon.incremental", b"oneway.exclusive", b"oneway.q"]

sys.path.append(str(cached(ATHERIS, lambda folder: pip_install(folder, ATHERIS))))
atheris = importlib.import_module("atheris")

with atheris.instrument_imports(include=["lexicore"]):
    from lexicore import rules
    from lexicore.wire import messages
    from lexicore.wire.line import Decoder, Encoder
    from lexicore.wire.remote import pack, unpack
    from lexicore.wire.responder import Responder
    from lexicore.wire.robot import Robot

    for rule in RULES:
        rules.find(rule.decode())


def one_input(data: bytes) -> None:
    """Feed a robot raw bytes and sound frames, since a fuzzer would seldom hit on a CRC."""
    source = atheris.FuzzedDataProvider(data)
    decoder, encoder, responder = Decoder(), Encoder(), Responder(Robot(b"fuzzed"))
    buffers = len(decoder.digits), len(decoder.frame)

    def feed(text: bytes | bytearray) -> list[bytes]:
        replies = []
        for byte in text:
            size = decoder.feed(byte)
            if size := size and responder.answer(decoder.frame, size):
                replies.append(bytes(responder.reply[:size]))
        assert (len(decoder.digits), len(decoder.frame)) == buffers
        return replies

    def ask(kind: int, payload: bytes) -> None:
        frame = pack(kind, (responder.sequence + 1) & 255, payload)
        (reply,) = feed(encoder.text[: encoder.encode(bytearray(frame), len(frame))])
        assert len(reply) <= messages.MAX_FRAME
        assert unpack(reply)
        assert (reply[0] & ~messages.PROBLEM, reply[1]) == (kind | messages.REPLY, frame[1])

    ask(messages.SETUP, b"\3\4" + source.PickValueInList(RULES))
    while source.remaining_bytes():
        kind = source.ConsumeIntInRange(0, messages.PROBLEM)
        if kind == messages.PROBLEM:
            feed(source.ConsumeBytes(source.ConsumeIntInRange(0, 200)))
        else:
            ask(kind, source.ConsumeBytes(source.ConsumeIntInRange(0, messages.MAX_PAYLOAD)))
    ask(messages.HELLO, b"")


atheris.Setup([sys.argv[0], "-timeout=10", "-rss_limit_mb=1024", *sys.argv[1:]], one_input)
atheris.Fuzz()
