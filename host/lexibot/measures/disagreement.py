"""Says who in a team disagrees with whom, and about which meanings."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lexibot.measures.language import Choices
from lexibot.util.text import counted, listed
from lexicore.fixed import NONE

Deed = tuple[str, str]  # a verb and what follows it, such as "send" and "signal 2"

NAMED_MAJORITY = 12  # a larger one is only counted: it is whoever is not named
COUNTED_CAMPS = 4


def disagreements(
    says: Choices, understands: Choices, meanings: Sequence[str], robots: Sequence[str], names: int
) -> list[str]:
    """Write a sentence for each meaning in dispute, and for each homonym.

    All together hold about so many `names`. Where that is too few, small camps are named first.
    """
    if all(signal == NONE for signals in says for signal in signals):
        return ["Every robot is undecided about every meaning."]
    disputes = [
        *_about_meanings(says, understands, meanings, robots),
        *_about_homonyms(says, meanings, robots),
    ]
    return [f"{lead} {_sides(camps, max(3, names // len(disputes)))}." for lead, camps in disputes]


def _about_meanings(
    says: Choices, understands: Choices, meanings: Sequence[str], robots: Sequence[str]
) -> Iterator[tuple[str, Mapping[Deed, list[str]]]]:
    """Find the meanings for which robots send different signals, or misread the one signal."""
    for meaning, signals in enumerate(zip(*says, strict=True)):
        camps = defaultdict(list)
        if len(set(signals)) > 1 or (signal := signals[0]) == NONE:
            for robot, signal in zip(robots, signals, strict=True):
                deed = ("are", "undecided") if signal == NONE else ("send", f"signal {signal}")
                camps[deed].append(robot)
            yield f"For {meanings[meaning]}:", camps
            continue
        for robot, readings in zip(robots, understands, strict=True):
            if (read := readings[signal]) == NONE:
                camps["are", "undecided on hearing it"].append(robot)
            elif read != meaning:
                camps["take", f"it for {meanings[read]}"].append(robot)
        if camps:
            yield f"For {meanings[meaning]}: all send signal {signal}, but", camps


def _about_homonyms(
    says: Choices, meanings: Sequence[str], robots: Sequence[str]
) -> Iterator[tuple[str, Mapping[Deed, list[str]]]]:
    """Find the signals that some robot sends for several meanings."""
    homonyms: dict[int, dict[Deed, list[str]]] = defaultdict(lambda: defaultdict(list))
    for robot, signals in zip(robots, says, strict=True):
        senses = defaultdict(list)
        for meaning, signal in zip(meanings, signals, strict=True):
            senses[signal].append(meaning)
        for signal, several in senses.items():
            if signal != NONE and len(several) > 1:
                homonyms[signal]["send", f"it for {listed(several)}"].append(robot)
    for signal in sorted(homonyms):
        yield f"Signal {signal} is a homonym:", homonyms[signal]


def _sides(camps: Mapping[Deed, list[str]], names: int) -> str:
    """Say who does what, the largest camp first, with at most so many names."""
    unnamed = sorted(camps.items(), key=lambda camp: -len(camp[1]))
    largest = len(unnamed[0][1])
    is_rest = len(unnamed) > 1 and largest > max(NAMED_MAJORITY, len(unnamed[1][1]))
    clauses: list[str] = []
    while len(unnamed) > is_rest and (names := names - len(unnamed[-1][1])) >= 0:
        deed, members = unnamed.pop()
        alone = " alone" if len(members) == 1 < largest else ""
        many = len(members) > NAMED_MAJORITY  # their deed would be lost behind their names
        subject = counted(len(members), "robot") if many else listed(members) + alone
        clauses.insert(0, _clause(subject, len(members), deed) + f" ({listed(members)})" * many)
    sizes = [(len(members), deed) for deed, members in unnamed[:COUNTED_CAMPS]]
    if others := sum(len(members) for _, members in unnamed[COUNTED_CAMPS:]):
        sizes.append((others, ("differ", "from all these")))
    return "; ".join([*(_clause(counted(n, "robot"), n, deed) for n, deed in sizes), *clauses])


def _clause(subject: str, count: int, deed: Deed) -> str:
    verb, rest = deed
    if count == 1:
        verb = "is" if verb == "are" else f"{verb}s"
    return f"{subject} {verb} {rest}"
