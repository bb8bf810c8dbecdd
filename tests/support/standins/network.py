"""Stands in for MicroPython's `network`, on desktop MicroPython.

It starts as a boot.py that joined an access point would leave it: on that access point's channel,
and saving power. The file `room.json`, one folder up, says what is in range.
"""

import json

STA_IF = 0
ACCESS_POINT_CHANNEL = 11

with open("../room.json") as _file:  # noqa: PTH123
    room = json.load(_file)


class _Station:
    PM_NONE = 0
    PM_PERFORMANCE = 1

    def __init__(self):
        self.on = False
        self.joined = True
        self.settings = {"channel": ACCESS_POINT_CHANNEL, "pm": self.PM_PERFORMANCE}

    def active(self, on=None):
        self.on = self.on if on is None else on
        return self.on

    def config(self, **settings):
        if not self.on:
            raise OSError("Wifi Not Started")
        if self.joined:  # the access point decides
            settings.pop("channel", None)
        self.settings.update(settings)

    def connect(self, name, password):
        self.joined = room["networks"].get(name) == password

    def disconnect(self):
        self.joined = False

    def isconnected(self):
        return self.joined


station = _Station()


def WLAN(interface):  # noqa: N802
    assert interface == STA_IF
    return station
