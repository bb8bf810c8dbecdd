"""A radio of a user's own, for MicroPython and CPython: UDP that loses, repeats and reorders."""

import random


class Mangler:
    """Does each of the three to that share of the packets."""

    def __init__(self, send, lost=0, repeated=0, reordered=0):
        self.send = send
        self.lost, self.repeated, self.reordered = lost, repeated, reordered
        self.held = []

    def __call__(self, address, packet):
        if random.random() < self.lost:
            return
        if random.random() < self.reordered:
            self.held.append((address, packet))
            return
        for _ in range(1 + (random.random() < self.repeated)):
            self.send(address, packet)
        while self.held:
            self.send(*self.held.pop())


class Radio:
    """Calls reach each port in `everyone` separately, so each has its own chance to be lost."""

    def __init__(self, settings):
        from lexiboard.radio import udp

        random.seed(settings["bind"][1])
        inner = udp.Radio(settings)
        self.everyone = [
            b"\x7f\0\0\1" + port.to_bytes(2, "big") for _, port in settings["everyone"]
        ]
        self.mangle = Mangler(inner.send, **settings["faults"])
        self.receive = inner.receive

    def send(self, address, packet):
        for target in [address] if address else self.everyone:
            self.mangle(target, packet)
