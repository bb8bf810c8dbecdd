"""What the robots in range say at one moment, and how well they would understand each other."""

from dataclasses import dataclass, field
from typing import Literal

from lexibot.measures.language import dictionary, examiner_of

Event = Literal["joined", "changed", "rebooted", "left"]


@dataclass(frozen=True)
class Vocabulary:
    """One robot's. An entry is -1 where the robot is undecided."""

    says: list[int] = field(default_factory=list)  # for each meaning; empty if it has no lexicon
    understands: list[int] = field(default_factory=list)  # for each signal
    names: list[str] = field(default_factory=list)  # of the meanings
    settled: bool | None = None  # whether it has been understood of late; None unless hostless
    problem: str = ""

    @property
    def shape(self) -> tuple[int, int]:
        """How many meanings and signals the robot has."""
        return len(self.says), len(self.understands)


@dataclass(frozen=True)
class Heard:
    """The team at one moment."""

    robots: dict[str, Vocabulary]
    efficiency: float  # the share of (speaker, listener, meaning) that would be understood
    agreed: bool  # all are understood, and no robot without a host is still unsettled
    lexicon: list[int]  # each meaning's commonest signal
    meanings: list[str]
    seconds: float = field(compare=False)  # since the listening began
    events: dict[str, Event] = field(compare=False)  # by robot, since the moment before

    @property
    def settled(self) -> int:
        """How many of the robots are settled."""
        return sum(bool(words.settled) for words in self.robots.values())


def judge(robots: dict[str, Vocabulary], seconds: float, events: dict[str, Event]) -> Heard:
    """Sum up robots whose tables have one size."""
    team = [words for words in robots.values() if words.says]
    efficiency = 0.0
    if len(team) > 1:
        examiner = examiner_of([w.says for w in team], [w.understands for w in team])
        efficiency = examiner.among_all() / examiner.triples()
    settled = all(words.says and words.settled is not False for words in robots.values())
    lexicon = [word.commonest for word in dictionary([words.says for words in team])]
    names = next((words.names for words in team if words.names), None)
    meanings = names or [f"meaning {index}" for index in range(len(lexicon))]
    agreed = efficiency == 1 and settled
    return Heard(robots, efficiency, agreed, lexicon, meanings, seconds, events)
