"""Asking the robots in range what they say, without disturbing them."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Unpack

import msgspec

from lexibot.benches.radio import gather, open_hub
from lexibot.errors import BadInput, LexibotError
from lexibot.links import LinkLost
from lexibot.links.connection import Connection, RobotFailed
from lexibot.measures.language import dictionary, examiner_of
from lexibot.radio.hub import Hub
from lexibot.settings.keywords import WhereKeywords
from lexibot.settings.where import Where, split_options
from lexibot.util.threads import at_once
from lexicore.radio.messages import WORDS

PATIENCE_SECONDS = 5.0
PAUSE_SECONDS = 0.25
OPTIONS = ("robot", "wait", "team", "link", "address", "gateway")


@dataclass(frozen=True)
class Vocabulary:
    """One robot's. An entry is -1 where the robot is undecided."""

    says: list[int] = field(default_factory=list)  # for each meaning; empty if it has no lexicon
    understands: list[int] = field(default_factory=list)  # for each signal
    names: list[str] = field(default_factory=list)  # of the meanings
    settled: bool | None = None  # whether it has been understood of late; None unless hostless
    problem: str = ""


@dataclass(frozen=True)
class Heard:
    robots: dict[str, Vocabulary]
    efficiency: float  # the share of (speaker, listener, meaning) that would be understood
    agreed: bool  # all are understood, and no robot without a host is still unsettled
    lexicon: list[int]  # each meaning's commonest signal
    meanings: list[str]


def listen(*, until_agreed: bool = False, **options: Unpack[WhereKeywords]) -> Heard:
    """Read the team's language by radio. With `until_agreed`, keep on for up to `wait` seconds.

    `options` are fields of `Where`: `robot`, `wait`, `team`, `link`, `address`, `gateway`.
    """
    if others := [name for name in options if name not in OPTIONS]:
        raise BadInput(f"listen takes {', '.join(OPTIONS)}, not {others[0]}")
    where = Where(**split_options(options)[0])
    deadline = time.monotonic() + where.wait
    with closing(open_hub(where)) as hub:
        while True:
            heard = _judge(_ask_all(hub, gather(hub, where)))
            if heard.agreed or not until_agreed or time.monotonic() >= deadline:
                return heard
            time.sleep(PAUSE_SECONDS)


def _ask_all(hub: Hub, addresses: dict[str, bytes]) -> dict[str, Vocabulary]:
    def ask(address: bytes) -> Vocabulary:
        try:
            text = Connection(hub.link(address), PATIENCE_SECONDS).read_text(WORDS)
            return msgspec.json.decode(text, type=Vocabulary)
        except (LinkLost, RobotFailed) as error:
            return Vocabulary(problem=str(error))
        except msgspec.DecodeError:  # it rebooted, or another listener asked, between two chunks
            return Vocabulary(problem="its answer was cut short; listen again")

    return dict(zip(addresses, at_once(ask, addresses.values()), strict=True))


def _judge(robots: dict[str, Vocabulary]) -> Heard:
    talkers = {name: words for name, words in robots.items() if words.says}
    shapes = {(len(w.says), len(w.understands)): name for name, w in talkers.items()}
    if len(shapes) > 1:
        sizes = " and ".join(f"{name} {m}x{s}" for (m, s), name in shapes.items())
        raise LexibotError(f"the robots' tables differ in size ({sizes}); pick some with --robot")
    team = list(talkers.values())
    efficiency = _efficiency(team)
    settled = all(words.says and words.settled is not False for words in robots.values())
    lexicon = [word.commonest for word in dictionary([words.says for words in team])]
    names = next((words.names for words in team if words.names), None)
    meanings = names or [f"meaning {index}" for index in range(len(lexicon))]
    return Heard(robots, efficiency, efficiency == 1 and settled, lexicon, meanings)


def _efficiency(team: Sequence[Vocabulary]) -> float:
    if len(team) < 2:
        return 0.0
    examiner = examiner_of([words.says for words in team], [words.understands for words in team])
    return examiner.among_all() / examiner.triples()
