"""Signals as tones, made by a buzzer and recognised by a microphone. Only programs import this.

The listener records *snatches* of 4096 µs. Each tone makes a whole number of cycles in one, so no
tone leaks into another, and the microphone's bias cancels. A tone is judged by its share of what
all eight measure, which does not depend on the loudness, and over as many snatches as it takes.
"""

import time
from array import array

from machine import ADC, PWM, Pin

from lexicore import TYPE_CHECKING, const

if TYPE_CHECKING:
    from lexicore.kernels import ptr32

TONES = const(8)
_LOWEST_CYCLES = const(8)  # 1953 to 3662 Hz: within an octave, so no tone is another's overtone
_SNATCH_US = const(4096)
_LEVELS = const(64)  # in a snatch
_LEVEL_US = const(64)
_PAUSE_MS = const(25)  # between snatches, while no tone is suspected
_REST_MS = const(10)  # after a tone: PWM finishes its cycle, and a piezo rings

# In hundredths; in noise, a tone's share is about 12. With these values, one second of white
# noise in several hundred passes for a tone.
_PLAIN_SHARE = const(18)  # a greater share adds to a tone's evidence, and a smaller takes away
_SUSPICION = const(8)
_PROOF = const(45)

# 127 cos(2 pi i / 64), mirrored from its first quarter
_COSINE = array("i", (127, 126, 125, 122, 117, 112, 106, 98, 90, 81, 71, 60, 49, 37, 25, 12, 0))
_COSINE.extend(array("i", [-_COSINE[15 - i] for i in range(15)]))
_COSINE.extend(array("i", [-value for value in _COSINE]))


class Tones:
    """Eight tones, from a passive buzzer and to an analogue microphone, on these GPIO pins."""

    def __init__(
        self, buzzer: int, microphone: "int | None" = None, tone_ms: int = 120, wait_ms: int = 1000
    ) -> None:
        self.tone_ms = tone_ms
        self.wait_ms = wait_ms
        self.buzzer = PWM(Pin(buzzer))
        self.stop()
        self.microphone = None if microphone is None else ADC(Pin(microphone))
        if self.microphone and hasattr(ADC, "ATTN_11DB"):  # an ESP32's widest range
            self.microphone.atten(ADC.ATTN_11DB)  # type: ignore[attr-defined]
        self.levels = array("i", [0] * _LEVELS)
        self.strengths = [0] * TONES
        self.echoes = [0] * TONES
        self.evidence = [0] * TONES

    def emit(self, signal: int) -> None:
        """Sound the signal's tone, and return when it is over."""
        if not 0 <= signal < TONES:
            raise ValueError("signal " + str(signal) + " has no tone; use at most 8 signals")
        try:
            self.buzzer.freq((_LOWEST_CYCLES + signal) * 1_000_000 // _SNATCH_US)
            self.buzzer.duty_u16(32768)
            time.sleep_ms(self.tone_ms)
        finally:
            self.stop()
        time.sleep_ms(_REST_MS)

    def stop(self) -> None:
        """Silence the buzzer."""
        self.buzzer.duty_u16(0)

    def detect(self) -> "int | None":
        """Wait for a tone, and return its signal; None if `wait_ms` pass without one."""
        started = time.ticks_ms()
        self._measure(self.echoes)
        for signal in range(TONES):
            self.evidence[signal] = 0
        most = 0
        while time.ticks_diff(time.ticks_ms(), started) < self.wait_ms:
            if most < _SUSPICION:
                time.sleep_ms(_PAUSE_MS)
            self._measure(self.strengths)
            self._weigh()
            most = max(self.evidence)
            if most >= _PROOF:
                return self.evidence.index(most)
        return None

    def _weigh(self) -> None:
        strengths, evidence = self.strengths, self.evidence
        total = sum(strengths) or 1
        for signal in range(TONES):
            gain = 100 * strengths[signal] // total - _PLAIN_SHARE
            # What has faded since listening began is the echo of an earlier tone.
            if gain < 0 or 4 * strengths[signal] > 3 * self.echoes[signal]:
                evidence[signal] = max(0, evidence[signal] + gain)

    def _measure(self, strengths: "list[int]") -> None:
        self._record()
        for signal in range(TONES):
            strengths[signal] = _strength(self.levels, _COSINE, _LOWEST_CYCLES + signal)

    def _record(self) -> None:
        """Fill each level with the mean of its readings, so that the ADC may have any speed."""
        microphone, levels = self.microphone, self.levels
        if microphone is None:
            raise ValueError("detect() needs a microphone; give its pin to Tones()")
        clock, since = time.ticks_us, time.ticks_diff
        level = microphone.read_u16()
        started = clock()
        for i in range(_LEVELS):
            end = (i + 1) * _LEVEL_US
            total = count = 0
            while since(clock(), started) < end:
                total += microphone.read_u16()
                count += 1
            if count:
                level = total // count
            levels[i] = level


def _strength(levels: ptr32, cosine: ptr32, cycles: int) -> int:
    """The amplitude of the tone with so many cycles in a snatch. Written for viper."""
    x = 0
    y = 0
    for i in range(_LEVELS):
        phase = i * cycles
        x += levels[i] * cosine[phase & 63]
        y += levels[i] * cosine[(phase + 16) & 63]
    x = x if x > 0 else 0 - x
    y = y if y > 0 else 0 - y
    # Within 7% of the hypotenuse, whose squares would overflow
    return (x + ((3 * y) >> 3) if x > y else y + ((3 * x) >> 3)) >> 7
