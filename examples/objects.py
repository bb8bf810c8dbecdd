"""Meanings from a sensor: lexibot flash --program examples/objects.py

Show two robots the same card, which is black, grey or white, and press each one's button:

    lexibot run lexicon --on boards --world sensors --meanings black,grey,white

A light sensor is on ADC1 (GP27), and a button between GP14 and 3.3 V.
"""

import time

from machine import ADC, Pin

SHADES = 3
HOOK_SECONDS = 600  # the time that a class may take to choose a card

light = ADC(Pin(27))
button = Pin(14, Pin.IN, Pin.PULL_DOWN)


def start_trial() -> None:
    """Wait until the next card is in place: a press of the button, and its release."""
    for pressed in (1, 0):
        while button.value() != pressed:
            time.sleep_ms(20)


def sense() -> int:
    return light.read_u16() * SHADES >> 16
