"""The firmware on emulated Picos. Each function takes a MicroPython UF2 image."""

import os
import tempfile
import time
from contextlib import closing
from functools import cache
from pathlib import Path

import belay

import lexibot
from lexibot.boards.build import NATIVE, VIPER, compiled
from lexibot.boards.constants import folded
from lexibot.boards.firmware import firmware_sources, without
from lexibot.boards.joining import HOME_PATH
from lexibot.inputs.prepare import prepare
from lexibot.radio.keys import team_path
from lexicore.games.oneway import OnewayGame
from lexicore.games.trial import trial
from lexicore.learner import Learner
from tools import pico
from tools.pico import EmulatedPico

PROBES = Path(pico.__file__).with_name("probes.py")
PARTNER = PROBES.with_name("partner.py")
DONE_PIN = 2  # as in partner.py
CABLED_KB, HOSTLESS_KB = 32, 44  # the most heap that a robot may hold
BYTECODE_ONLY = 6  # as sys.implementation._mpy: version 6, and no architecture
TRIALS = 40
BELAY_EXCHANGES = 200
STEPS = 400

_scratch = tempfile.TemporaryDirectory(prefix="lexibot-bench-")


def exchanges_per_second(uf2: Path) -> tuple[float, float]:
    """Between two boards: a whole logged run, and bare trials driven through Belay."""
    with _robot(uf2) as sender, _robot(uf2) as receiver:
        ports = (sender.port, receiver.port)
        lexibot.flash(ports)  # gives the second copy a name of its own
        started = time.perf_counter()
        run = lexibot.run("oneway", rule="q", trials=TRIALS, port=ports, log=_new_file("run.db"))
        return run.exchanges / (time.perf_counter() - started), _through_belay(*ports)


def step_microseconds(uf2: Path) -> tuple[float, float]:
    """One robot's update and choice at 8x8, by its own clock: as flashed, and in bytecode."""
    sources = folded(without("radio", firmware_sources()))
    copies: list[str | Path] = []
    for path, code in compiled(sources, BYTECODE_ONLY).items():
        if path.replace(".mpy", ".py") in (HOME_PATH, *VIPER, *NATIVE):
            bytecode = _new_file("module.mpy")
            bytecode.write_bytes(code)
            copies += ["cp", bytecode, f":{path}", "+"]
    measure = ("run", PROBES, "eval", f"step_microseconds({STEPS})")
    with _robot(uf2) as board:
        as_flashed = float(board.mpremote(*measure))
        board.mpremote(*copies)
        return as_flashed, float(board.mpremote(*measure))


def heap_bytes(uf2: Path) -> int:
    """The most that a robot holds at the end of a run at 16x16, by a default rule or by q."""
    boot = _new_file("boot.py")
    boot.write_text(f"{PROBES.read_text(encoding='utf-8')}\nwatch_heap()\n", encoding="utf-8")
    held = []
    with _robot(uf2) as board, _robot(uf2) as partner:
        ports = (board.port, partner.port)
        lexibot.flash(ports)
        board.mpremote("cp", boot, ":")
        for settings in (
            lexibot.Lexicon(robots=2, meanings=16, patience=1, max_rounds=1),
            lexibot.Oneway(states=16, trials=1, max_steps=20),
            lexibot.Oneway(states=16, trials=1, max_steps=20, rule="q"),
        ):
            lexibot.run(settings, port=ports, log=_new_file("run.db"))
            held.append(int(board.mpremote("cat", "heap")))
    return max(held)


def hostless_heap_bytes(uf2: Path) -> int:
    """The most that a robot with no host holds at 16x16 after some acts, blank or taught."""
    driver, team = _new_file("driver.py"), f"bench-{os.getpid()}"
    driver.write_text("from __main__ import Radio\n", encoding="utf-8")
    radio = lexibot.RadioSetup(driver=driver, hostless=lexibot.Lexicon(meanings=16), team=team)
    held = []
    with _robot(uf2) as board:
        board.mpremote("cp", PARTNER, ":boot.py")
        try:
            lexibot.flash(board.port, radio=radio)
        finally:
            team_path(team).unlink(missing_ok=True)
        for _ in range(2):  # the second time, it starts from the tables that its partner saved
            deadline = time.monotonic() + pico.PATIENCE_SECONDS
            while not board.is_high(DONE_PIN):
                assert time.monotonic() < deadline, "the robot does not play"
                time.sleep(0.2)
            held.append(int(board.mpremote("cat", "heap")))
            board.power_cut()
    return max(held)


def _through_belay(*ports: str) -> float:
    game = prepare("oneway", {"rule": "q", "max_steps": BELAY_EXCHANGES}).build()
    assert isinstance(game, OnewayGame)
    game.start(0)
    with closing(belay.Device(ports[0])) as first, closing(belay.Device(ports[1])) as second:
        sender, receiver = map(_BelayLearner, (first, second), game.agents())
        started = time.perf_counter()
        while game.exchanges < BELAY_EXCHANGES:
            trial(sender, receiver, game.world, game.channel, game, game.max_steps)
        return game.exchanges / (time.perf_counter() - started)


class _BelayLearner:
    """The core's learner as it was flashed, with one Belay call a step."""

    def __init__(self, device: belay.Device, twin: Learner) -> None:
        self._device = device
        device(f"from lexicore.rules.oneway.q import Rule; agent = Rule{twin.inputs, twin.outputs}")
        device(f"agent.sender = {twin.sender}; agent.start(0, {twin.sender}); step = agent.step")

    def step(self, seen: int, reward: int) -> int:
        return int(self._device(f"step({seen},{reward})"))

    def finish(self, reward: int) -> None:
        self._device(f"agent.finish({reward})")

    def give_up(self) -> None:
        self._device("agent.give_up()")


def _robot(uf2: Path) -> EmulatedPico:
    return EmulatedPico(_flashed_image(uf2))


@cache
def _flashed_image(uf2: Path) -> Path:
    image = _new_file("flash")
    with EmulatedPico(uf2) as board:
        lexibot.flash(board.port)
        board.snapshot(image)
    return image


def _new_file(name: str) -> Path:
    return Path(tempfile.mkdtemp(dir=_scratch.name), name)
