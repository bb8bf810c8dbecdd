"""Robots that signal by eight tones: lexibot flash --program examples/tones.py

On a Pico, a passive buzzer goes between GP15 and ground, and a microphone's output to GP26 (ADC0).
With a buzzer alone, a class hears each word; with microphones, `--medium physical` works too.
"""

from lexiboard.tones import Tones

tones = Tones(buzzer=15, microphone=26)


def emit(signal: int) -> None:
    tones.emit(signal)


def detect() -> "int | None":
    return tones.detect()


def stop() -> None:
    tones.stop()
