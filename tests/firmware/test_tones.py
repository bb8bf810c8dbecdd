"""lexiboard.tones and its example, on emulated Picos that hear each other."""

import ast
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest
from mpremote.transport import TransportExecError
from mpremote.transport_serial import SerialTransport

from lexibot.boards.build import compiled
from lexibot.boards.firmware import firmware_sources
from tools.pico import QUIET, Room

pytestmark = pytest.mark.pico

EXAMPLE = Path(__file__).parents[2] / "examples" / "tones.py"
BYTECODE_ONLY = 6
BUZZER = 15
SIGNALS = list(range(8))

# The room has no echo, so the listener plays a tone itself, and turns its microphone down.
AFTER_A_TONE = """
import time
from machine import ADC, Timer

class Fading:
    adc = ADC(0)
    def read_u16(self):
        return self.adc.read_u16() * self.gain >> 10

def after_a_tone(kept):  # percent of the amplitude, every 7 ms
    tones.microphone = microphone = Fading()
    microphone.gain = 1024
    def fade(timer):
        microphone.gain = microphone.gain * kept // 100
    tones.wait_ms = 200
    tones.buzzer.freq(2441)
    tones.buzzer.duty_u16(32768)
    time.sleep_ms(2)
    timer = Timer(period=7, callback=fade)
    signal = detect()
    timer.deinit()
    stop()
    return signal
"""


class Robot:
    """A board at its prompt, with the example loaded."""

    def __init__(self, port):
        self.prompt = SerialTransport(port)
        self.load()

    def load(self):
        self.prompt.enter_raw_repl()
        self.prompt.exec(EXAMPLE.read_text(encoding="utf-8"))

    def run(self, code):
        self.prompt.exec(code)

    def begin(self, expression):
        self.prompt.exec_raw_no_follow(f"print({expression})")

    def result(self):
        printed, error = self.prompt.follow(timeout=60)
        return error.decode() or ast.literal_eval(printed.decode())

    def close(self):
        self.prompt.close()


@pytest.fixture(scope="module")
def shared_room(flashed_image):
    with (
        Room([flashed_image] * 2) as room,
        closing(Robot(room.ports[0])) as speaker,
        closing(Robot(room.ports[1])) as listener,
    ):
        yield room, speaker, listener


@pytest.fixture
def room(shared_room):
    room, speaker, listener = shared_room
    room.adjust(**QUIET)
    speaker.load()
    listener.load()
    return room


@pytest.fixture
def speaker(room, shared_room):
    return shared_room[1]


@pytest.fixture
def listener(room, shared_room):
    return shared_room[2]


@pytest.fixture
def heard(speaker, listener):
    """Call it for what the listener makes of a signal."""

    def exchange(signal, delay=0):
        listener.begin("detect()")
        time.sleep(delay)
        speaker.run(f"emit({signal})")
        return listener.result()

    return exchange


def wait_for_sound(room):
    deadline = time.monotonic() + 60
    while not room.sounding():
        assert time.monotonic() < deadline


def test_every_tone_is_recognised_and_over_when_emit_returns(room, speaker, heard):
    earlier = len(room.tones())
    for signal in SIGNALS:
        assert heard(signal) == signal
        assert not room.sounding()
        assert not room.picos[0].is_high(BUZZER)
    tones = room.tones()[earlier:]
    assert [tone.board for tone in tones] == [0] * 8
    assert 1900 < tones[0].hertz < tones[-1].hertz < 4000
    semitone = 2 ** (1 / 12)
    assert all(high.hertz > low.hertz * semitone for low, high in pairwise(tones))


@pytest.mark.parametrize(
    "acoustics",
    [
        {"noise": 1},
        {"loudness": 3, "bias": 40, "noise": 0.3},
        {"loudness": 3, "bias": 4080},
        {"loudness": 9000, "bias": 0},
    ],
    ids=["noisy", "faint", "near the rail", "clipped"],
)
def test_neither_bias_nor_loudness_nor_some_noise_matters(room, heard, acoustics):
    room.adjust(**acoustics)
    assert [heard(signal) for signal in (0, 3, 7)] == [0, 3, 7]


def test_the_listener_waits_for_a_late_speaker(heard):
    assert heard(5, delay=0.4) == 5


def test_silence_is_no_tone_and_the_wait_takes_real_time(listener):
    started = time.monotonic()
    listener.begin("detect()")
    assert listener.result() is None
    assert time.monotonic() - started > 0.9


def test_a_disconnected_microphone_hears_no_tone(room, heard):
    room.adjust(microphones=False, noise=1)
    # One in several hundred may pass for a tone, and the moments of listening are not seeded.
    assert None in (heard(signal) for signal in (2, 6))


def test_a_tone_that_has_begun_is_heard_unless_it_fades_like_an_echo(listener):
    listener.run(AFTER_A_TONE)
    listener.begin("[after_a_tone(kept=100), after_a_tone(kept=90)]")
    assert listener.result() == [2, None]


def test_hearing_allocates_nothing_even_as_bytecode(room, listener, heard):
    source = {"lexiboard/tones.py": firmware_sources()["lexiboard/tones.py"]}
    listener.prompt.fs_writefile("plain.mpy", *compiled(source, BYTECODE_ONLY).values())
    listener.run(
        "import micropython, plain\n"
        "tones = plain.Tones(15, 26)\n"
        "def detect():\n"
        "    micropython.heap_lock(); signal = tones.detect(); micropython.heap_unlock()\n"
        "    return signal"
    )
    room.adjust(loudness=4095, bias=0)  # the largest sums
    assert [heard(signal) for signal in (0, 7)] == [0, 7]


def test_ctrl_c_silences_the_buzzer(room, speaker):
    speaker.run("tones.tone_ms = 600_000")
    speaker.begin("emit(1)")
    wait_for_sound(room)
    speaker.prompt.serial.write(b"\x03")
    assert "KeyboardInterrupt" in speaker.result()
    speaker.run("import time; time.sleep_ms(10)")
    assert not room.sounding()
    assert not room.picos[0].is_high(BUZZER)


def test_a_power_cut_in_mid_tone_silences_the_buzzer(room, speaker):
    room.picos[0].power_cut_in_next_tone()
    earlier = len(room.tones())
    speaker.begin("emit(1)")
    deadline = time.monotonic() + 60
    while len(room.tones()) == earlier or room.sounding():
        assert time.monotonic() < deadline
    [tone] = room.tones()[earlier:]
    assert tone.end - tone.start < 0.02
    assert not room.picos[0].is_high(BUZZER)


def test_the_room_shows_a_pin_that_is_left_high(room, speaker):
    speaker.run("from machine import Pin; Pin(4, Pin.OUT, value=1)")
    assert [pico.is_high(4) for pico in room.picos] == [True, False]


def test_a_buzzer_alone_speaks_and_says_what_it_cannot_do(speaker, heard):
    speaker.run("tones = Tones(buzzer=15)")
    assert heard(4) == 4
    with pytest.raises(TransportExecError, match="needs a microphone"):
        speaker.run("detect()")
    for signal in (8, -1):
        with pytest.raises(TransportExecError, match=f"signal {signal} has no tone"):
            speaker.run(f"emit({signal})")
