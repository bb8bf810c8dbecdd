"""Stands in for MicroPython's `espnow`, on desktop MicroPython, with the real module's limits.

The air is UDP on loopback: a MAC ends in the number in its board's file `port`, and a broadcast is
sent to each port in the room. A packet carries its channel, and is heard only on that one.
"""

import os
import random
import select
import socket
import time

import network

MAX_DATA_LEN = 250
MAX_TOTAL_PEER_NUM = 20
BROADCAST = b"\xff" * 6
_OVERHEAD = 13  # of each packet in the receive buffer
_SEND_QUEUE = 32
_CODES = {
    "NOT_INIT": -12389,
    "ARG": -12390,
    "NO_MEM": -12391,
    "FULL": -12392,
    "NOT_FOUND": -12393,
    "EXIST": -12395,
    "IF": -12396,
}
_room = network.room
random.seed(int.from_bytes(os.urandom(3), "big"))


def _error(name):
    return OSError(_CODES[name], "ESP_ERR_ESPNOW_" + name)


def _happens(fault):
    return random.random() < _room.get(fault, 0)


def _at(port):
    return socket.getaddrinfo("127.0.0.1", port, socket.AF_INET, socket.SOCK_DGRAM)[0][-1]


class _Driver:
    def __init__(self):
        with open("port") as file:  # noqa: PTH123
            self.port = int(file.read())
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(_at(self.port))
        self.poller = select.poll()
        self.poller.register(self.socket, select.POLLIN)
        self.on = False
        self.rxbuf = self.capacity = 526
        self.peers = set()
        self.queue = []
        self.misaligned = False
        self.given = self.sent = 0
        self.received = [None, bytearray()]

    def active(self, on=None):
        if on and not self.on:
            self.capacity = self.rxbuf
        if on is False:
            self.peers, self.queue = set(), []
            self.misaligned, self.given = False, self.sent
        self.on = self.on if on is None else on
        return self.on

    def config(self, *, rxbuf):
        self.rxbuf = rxbuf

    def stats(self):
        return self.given, self.sent, 0, 0, 0

    def require(self, condition, name):
        if not self.on:
            raise _error("NOT_INIT")
        if not condition:
            raise _error(name)

    def add_peer(self, mac):
        if len(mac) != 6:
            raise ValueError("invalid buffer length")
        self.require(mac not in self.peers, "EXIST")
        self.require(len(self.peers) < MAX_TOTAL_PEER_NUM, "FULL")
        self.peers.add(mac)

    def del_peer(self, mac):
        self.require(mac in self.peers, "NOT_FOUND")
        self.peers.remove(mac)

    def send(self, mac, message, sync=True):
        self.require(len(message) <= MAX_DATA_LEN, "ARG")
        self.require(network.station.on, "IF")
        self.require(mac in self.peers, "NOT_FOUND")
        if self.given - self.sent >= _SEND_QUEUE:
            time.sleep(2)
            raise _error("NO_MEM")
        self.given += 1
        if _happens("jammed"):
            return True
        self.sent += 1
        header = bytes((network.station.settings["channel"],)) + self.port.to_bytes(2, "big")
        for port in _room["ports"] if mac == BROADCAST else [int.from_bytes(mac[4:], "big")]:
            if port != self.port and not _happens("lost"):
                cut = random.randrange(len(message)) if _happens("cut") else len(message)
                self.socket.sendto(header + message[:cut], _at(port))
        if _happens("false_failure"):
            raise OSError(116, "ETIMEDOUT")
        return True  # even for a packet that was lost

    def irecv(self, timeout_ms=300_000):
        self.require(True, "")
        deadline = time.ticks_add(time.ticks_ms(), timeout_ms)
        self.fill(0)
        while not self.queue and time.ticks_diff(deadline, time.ticks_ms()) > 0:
            self.fill(max(0, time.ticks_diff(deadline, time.ticks_ms())))
        if not self.queue:
            return None, None
        if self.misaligned or _happens("buffer_error"):
            self.misaligned = True
            self.queue.pop(0)
            raise ValueError("ESPNow.recv(): buffer error")
        # One list and one bytearray, used again for every packet
        self.received[0], self.received[1][:] = self.queue.pop(0)
        return self.received

    def fill(self, timeout_ms):
        settings = network.station.settings
        while self.poller.poll(timeout_ms):
            timeout_ms = 0
            data = self.socket.recv(3 + MAX_DATA_LEN)
            dozing = settings["pm"] != network.station.PM_NONE
            used = sum(_OVERHEAD + len(message) for _, message in self.queue)
            fits = used + _OVERHEAD + len(data) - 3 <= self.capacity
            if data[0] == settings["channel"] and not dozing and fits:
                self.queue.append((b"\x02\0\0\0" + data[1:3], data[3:]))


_driver = _Driver()


def ESPNow():  # noqa: N802
    return _driver
