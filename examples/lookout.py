"""A robot that uses its words with no host: lexibot flash --program examples/lookout.py

Teach it first, with `lexibot run lexicon --on boards --meanings food,water,home,danger`. It then
says "danger" whenever the switch between GP15 and 3.3 V is closed, and "home" otherwise.
"""

import time

from machine import Pin

from lexiboard import language

FOOD, WATER, HOME, DANGER = range(4)  # in the order of --meanings

switch = Pin(15, Pin.IN, Pin.PULL_DOWN)


def say(signal: int) -> None:
    print("signal", signal)  # or a tone, a blink or a radio packet


def loop() -> None:
    words = language.load()
    signal = words.signal_for(DANGER if switch.value() else HOME) if words else None
    if signal is not None:
        say(signal)
    time.sleep_ms(500)
