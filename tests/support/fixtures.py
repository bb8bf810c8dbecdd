"""The runs that every runtime must reproduce, and the jobs that play them on MicroPython."""

import json
import shutil
from pathlib import Path

import lexibot
import lexicore
from lexibot.benches import Reached
from lexibot.benches.processes import write_firmware
from lexibot.benches.virtual import VirtualBench
from lexibot.boards.firmware import firmware_sources
from lexibot.inputs.prepare import prepare
from lexibot.links.virtual import VirtualLink
from lexibot.worlds import topology
from lexibot.worlds.priors import build_priors
from lexicore.games.schedule import round_robin
from lexicore.wire import messages
from lexicore.wire.line import Encoder

FOLDER = Path(__file__).parents[1] / "fixtures"
RUNS = json.loads((FOLDER / "runs.json").read_text())


def experiment_of(name):
    settings = RUNS[name]["settings"]
    if settings.get("topology", "").endswith(".csv"):
        settings = settings | {"topology": FOLDER / settings["topology"]}
    return prepare(RUNS[name]["game"], settings)


def spelled(frame):
    encoder = Encoder()
    return encoder.text[: encoder.encode(bytearray(frame), len(frame))].decode()


class _RecordingLink(VirtualLink):
    def __init__(self):
        super().__init__("")
        self.conversation = []

    def send(self, frame):
        super().send(frame)
        if frame[0] >= messages.SETUP and frame[0] != messages.SAVE:
            self.conversation.append((spelled(frame), spelled(self._reply)))


class _RecordingBench(VirtualBench):
    def connect(self, experiment):
        first, *others = super().connect(experiment)
        self.link = _RecordingLink()
        return [Reached(first.name, self.link), *others]


def _job(name, folder):
    experiment = experiment_of(name)
    game = experiment.build()
    agent = game.agents()[-1]
    settable = ("learning", "pointing", *agent.PARAMETERS)
    limits = ("max_rounds", "max_steps", "patience", "committed")
    job = {
        "rule": experiment.rule.wire_name,
        "seed": experiment.settings.seed,
        "shapes": experiment.shapes,
        "agent": {key: getattr(agent, key) for key in settable if hasattr(agent, key)},
        "game": {key: getattr(game, key) for key in limits if hasattr(game, key)},
        "channel": (game.channel.signals, game.channel.noise, game.channel.pointing),
    }
    if world := experiment.world:
        job["world"] = world.actions, world.moves, world.rewards, world.starts
    else:
        robots, links = experiment.robots, experiment.links
        waves = topology.waves(robots, links) if links else list(round_robin(robots))
        schedule, settings = game.schedule, experiment.settings
        parts = (waves, experiment.moments) if experiment.moments else (waves,)
        parts = (schedule.reach, schedule.step) if settings.range else parts
        job["schedule"] = type(schedule).__name__, robots, *parts, schedule.random_pairs
        job["turnover"] = {"newcomers": settings.newcomers, "every": game.turnover.every}
    if priors := experiment.settings.priors:
        job["priors"] = list(build_priors(priors).bounds)
    bench = _RecordingBench()
    lexibot.run(experiment.settings, bench=bench, log=folder / f"{name}.sqlite")
    requests, replies = zip(*bench.link.conversation, strict=True)
    return job | {
        "setup": requests[0],
        "requests": "".join(requests[1:]),
        "replies": "".join(replies),
    }


def write_jobs(folder):
    """Fill a folder from which MicroPython can run fixture_player.py; return the jobs."""
    jobs = {name: _job(name, folder / "logs") for name in RUNS}
    shutil.rmtree(folder / "logs")
    write_firmware(folder, firmware_sources())
    shutil.copytree(Path(lexicore.__file__).parent, folder / "lexicore", dirs_exist_ok=True)
    shutil.copy(Path(__file__).with_name("fixture_player.py"), folder)
    (folder / "jobs.json").write_text(json.dumps(jobs))
    return jobs


def check_results(played, jobs):
    """Compare what fixture_player.py printed with what is expected."""
    assert played["name"] == "micropython"
    for name, job in jobs.items():
        assert played["results"][name]["run"] == RUNS[name]["expected"], name
        assert played["results"][name]["replies"] == job["replies"], name
