"""The core's robot, with what only a board can do."""

import gc
import json
import os
import sys

from lexiboard import config, storage
from lexiboard.hardware import Led
from lexicore.wire import fields as at
from lexicore.wire import messages as m
from lexicore.wire import paths
from lexicore.wire.frames import offset_in, put_bytes
from lexicore.wire.robot import Robot


class BoardRobot(Robot):
    def __init__(self) -> None:
        settings = config.load()
        super().__init__(settings.get("name", "").encode())
        self.description = self.names = b""
        self.radio: dict[str, object] = {}  # how its radio fares, if it has one
        self.led = Led(settings.get("led"))
        self.program = None
        if paths.PROGRAM in os.listdir():
            from lexiboard.hooks import Hooks

            self.program = Hooks(settings)

    def succeeded(self) -> None:
        self.led.glint()
        if self.program:
            self.program.offer("show_success")

    def serve_upkeep(self, request: bytearray, end: int, reply: bytearray) -> int:
        if self.program and (served := self.program.serve(request, end, reply)):
            return served
        kind = request[at.KIND]
        if kind == m.SETUP:
            self.description = self.names = b""  # the run needs the heap
            gc.collect()
        if kind == m.NAMES:
            self.names += request[at.PAYLOAD : end]
            return at.PAYLOAD
        if kind == m.SAVE:
            names, self.names = self.names.decode(), b""
            storage.save(self.rule, self.agent, self.state, names)
            return at.PAYLOAD
        if kind == m.BLINK:
            self.led.blink()
            return at.PAYLOAD
        if kind == m.DESCRIBE and end == at.CHUNK:
            offset = offset_in(request)
            if offset == 0:
                self.description = self.describe()
            return put_bytes(reply, at.PAYLOAD, self.description, offset)
        return super().serve_upkeep(request, end, reply)

    def describe(self) -> bytes:
        settings = config.load()  # which also holds secrets
        about = {
            "machine": getattr(sys.implementation, "_machine", sys.platform),
            "micropython": ".".join(map(str, sys.implementation.version[:3])),
            "build": settings.get("build"),
            "installed": settings.get("installed", {}),
            "radio": self.radio,
            "tables": storage.summary(),
            "program": self.program and self.program.describe(),
        }
        return json.dumps(about).encode()
