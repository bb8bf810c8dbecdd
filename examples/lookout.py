"""A robot that uses its words with no host: lexibot flash --program examples/lookout.py

Teach it first, with `lexibot run lexicon --on boards --meanings food,water,home,danger`. It then
says "danger" whenever the switch between GP15 and 3.3 V is closed, and "home" otherwise.
"""

import time

from machine import Pin

from lexiboard import language

switch = Pin(15, Pin.IN, Pin.PULL_DOWN)


def say(signal: int) -> None:
    print("signal", signal)  # or a tone, a blink or a radio packet


def loop() -> None:
    words = language.load()
    signal = words.signal_for("danger" if switch.value() else "home") if words else None
    if signal is not None:
        say(signal)
    time.sleep_ms(500)
