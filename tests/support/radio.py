"""A room of desktop MicroPython robots whose air is UDP on loopback."""

import json
import time
from collections import Counter
from pathlib import Path

import lexibot
from lexibot.benches.loopback import LOOPBACK, LoopbackBench, free_port
from lexibot.benches.processes import RobotProcess, write_firmware
from lexibot.boards.firmware import firmware_sources
from lexibot.boards.radio_setup import RadioSetup
from lexibot.radio.udp import UdpRadio
from lexibot.runlog.reader import RunLog
from lexibot.settings.where import Where
from lexicore.radio.station import FRAME
from support.posix import require_posix
from support.standins.lossy_radio import Mangler

STAND_INS = {path.name: path.read_bytes() for path in Path(__file__).parent.glob("standins/*.py")}
NETWORK, PASSWORD = "lab", "correct horse 7"


class Room:
    """Robots get the settings that `flash` would give them, but with loopback's addresses."""

    def __init__(self, folder, size=6, **air):
        require_posix()
        self.folder = folder
        taken = set()
        self.ports = [free_port(taken) for _ in range(size)]
        self.addresses = [f"{LOOPBACK}:{port}" for port in self.ports]
        self.added = 0
        self.configs = {}
        self.robots = {}
        write_firmware(folder / "firmware", firmware_sources() | STAND_INS)
        room = {"ports": self.ports, "networks": {NETWORK: PASSWORD}, **air}
        (folder / "room.json").write_text(json.dumps(room))

    def add(self, name, *, home=None, faults=None, **setup):
        """On Wi-Fi, unless `setup` says otherwise."""
        if not setup.get("espnow"):
            setup = {"wifi": NETWORK, "password": PASSWORD, **setup}
        radio, sources = RadioSetup(**setup).prepare()
        port = self.ports[self.added]
        self.added += 1
        if "wifi" in radio:
            radio |= {"bind": (LOOPBACK, port), "everyone": [(LOOPBACK, p) for p in self.ports]}
        if faults:
            radio |= {"module": "lossy_radio", "faults": faults}
        self.configs[home or name] = {"name": name, "radio": radio}
        write_firmware(self.folder / (home or name), {**sources, "port": b"%d" % port})
        return self.switch_on(home or name)

    def switch_on(self, name):
        self.robots[name] = RobotProcess(
            self.folder / "firmware", self.folder / name, self.configs[name]
        )
        return self.robots[name]

    def switch_off(self, name):
        self.robots.pop(name).stop()

    def reboot(self, name):
        self.switch_off(name)
        self.switch_on(name)

    def close(self):
        for name in list(self.robots):
            self.switch_off(name)


class TappedRadio(UdpRadio):
    """The host's radio. Keeps what it sends, and shows each packet to `before_sending`."""

    def __init__(self, ports=(), **faults):
        super().__init__((LOOPBACK, port) for port in ports)
        self.sent = []
        self.before_sending = lambda address, packet: None
        self.mangle = Mangler(super().send, **faults)

    def send(self, address, packet):
        self.before_sending(address, packet)
        self.sent.append((address, packet))
        self.mangle(address, packet)


class LossyLoopback(LoopbackBench):
    """The bench of `--on micropython --link udp`, with faults on every sender's packets."""

    def __init__(self, alter=None, **faults):
        """`alter` may change the firmware's folder, before the first robot starts."""
        self.alter = alter
        self.faults = faults
        self.radio = TappedRadio(**faults)
        super().__init__(Where(), self.radio)
        write_firmware(self.firmware, STAND_INS)

    def configure(self, name):
        if self.alter and not self.robots:
            self.alter(self.firmware)
        config = super().configure(name)
        config["radio"] |= {"module": "lossy_radio", "faults": self.faults}
        return config


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def played(run):
    """What must be the same wherever a run is played."""
    with RunLog(run.log) as log:
        return run.digest, [exchange[:-2] for exchange in log.exchanges()]


def virtual(game="lexicon", **settings):
    return played(lexibot.run(game, **settings))


def faults(run):
    with RunLog(run.log) as log:
        return Counter(fault.kind for fault in log.faults())


def kind_of(packet):
    """The kind of the frame in a packet; None for a call."""
    return packet[33] if packet[0] == FRAME else None
