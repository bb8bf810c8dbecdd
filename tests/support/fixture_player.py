"""Runs on MicroPython: plays jobs.json with the heap locked, so that any allocation fails."""

import binascii
import hashlib
import io
import json
import sys

import micropython

from lexiboard.usb import UsbLink
from lexicore import rules
from lexicore.channel import Channel
from lexicore.games import encounters
from lexicore.games.lexicon import LexiconGame
from lexicore.games.oneway import OnewayGame
from lexicore.games.priors import Priors
from lexicore.games.world import TableWorld, UnevenWorld
from lexicore.wire.robot import Robot


def assign(target, values):
    for name, value in values.items():
        setattr(target, name, value)
    return target


def build(job):
    agents = [assign(rules.find(job["rule"])(*shape), job["agent"]) for shape in job["shapes"]]
    channel = Channel(*job["channel"])
    priors = Priors(job["priors"]) if "priors" in job else None
    if "world" in job:
        world = (
            UnevenWorld(TableWorld(*job["world"]), priors) if priors else TableWorld(*job["world"])
        )
        game = OnewayGame(agents[0], agents[1], world, channel, 0, 0)
    else:
        schedule = getattr(encounters, job["schedule"][0])(*job["schedule"][1:])
        game = LexiconGame(agents, schedule, channel, 0)
        game.topics = priors or game.topics
        assign(game.turnover, job["turnover"])
    return assign(game, job["game"])


def play(job):
    game = build(job)
    seed = job["seed"]
    micropython.heap_lock()
    game.start(seed)
    while not game.over():
        game.play_round()
    game.take_score()
    micropython.heap_unlock()
    tables = b"".join(bytes(agent.table.cells) for agent in game.agents())
    tables += b"".join(bytes(agent.generator.state) for agent in game.agents())
    return {
        "exchanges": game.exchanges,
        "solved_at": game.score.solved_at if game.score.solved else None,
        "digest": binascii.hexlify(hashlib.sha256(tables).digest()).decode()[:16],
    }


class LockingInput:
    """Locks the heap as its first byte is read, once the loop has bound its methods."""

    def __init__(self, data):
        self.stream = io.BytesIO(data)

    def readinto(self, buffer):
        if not self.stream.tell():
            micropython.heap_lock()
        return self.stream.readinto(buffer)


def serve(job):
    """What the firmware's serial path replies to recorded requests. Only SETUP may allocate."""
    usb = UsbLink(Robot())
    usb.output = io.BytesIO(len(job["replies"]) + 100)
    usb.input = io.BytesIO(job["setup"].encode())
    usb.serve()
    usb.input = LockingInput(job["requests"].encode())
    usb.serve()
    micropython.heap_unlock()
    return usb.output.getvalue().decode()


def allocates(number):
    micropython.heap_lock()
    try:
        return number + number < 0
    except MemoryError:
        return True
    finally:
        micropython.heap_unlock()


with open("jobs.json") as file:  # noqa: PTH123
    jobs = json.load(file)
results = {name: {"run": play(job), "replies": serve(job)} for name, job in jobs.items()}
print(json.dumps({"results": results, "narrow": allocates(1 << 29), "name": sys.implementation[0]}))
