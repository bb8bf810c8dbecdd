"""A room of desktop MicroPython robots whose air is UDP on loopback."""

import json
import time
from collections import Counter
from pathlib import Path

import lexibot
from lexibot.benches import room
from lexibot.benches.loopback import LOOPBACK, LoopbackBench
from lexibot.benches.processes import write_firmware
from lexibot.boards.radio_setup import RadioSetup
from lexibot.radio.udp import UdpRadio
from lexibot.runlog.reader import RunLog
from lexibot.settings.where import Where
from lexicore.radio.station import FRAME
from support.posix import require_posix
from support.standins.lossy_radio import Mangler

STAND_INS = {path.name: path.read_bytes() for path in Path(__file__).parent.glob("standins/*.py")}
NETWORK, PASSWORD = "lab", "correct horse 7"


class Room(room.Room):
    """Robots get the settings that `flash` would give them, and stand-ins for a board's radios."""

    def __init__(self, folder, size=6, **air):
        require_posix()
        super().__init__(folder, size)
        self.added = 0
        write_firmware(folder / "firmware", STAND_INS)
        about = {"ports": self.ports, "networks": {NETWORK: PASSWORD}, **air}
        (folder / "room.json").write_text(json.dumps(about))

    def add(self, name, *, home=None, faults=None, **setup):
        """On Wi-Fi, unless `setup` says otherwise."""
        if not setup.get("espnow"):
            setup = {"wifi": NETWORK, "password": PASSWORD, **setup}
        radio, sources = RadioSetup(**setup).prepare()
        port = self.ports[self.added]
        self.added += 1
        if faults:
            radio |= {"module": "lossy_radio", "faults": faults}
        self.install(home or name, radio, {**sources, "port": b"%d" % port}, port)
        self.configs[home or name]["name"] = name
        return self.switch_on(home or name)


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
