"""Describes a team's network or arena, and its dialects at each moment, for network.js."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, islice
from typing import Any

import numpy as np

from lexibot.games.lexicon import LexiconExperiment
from lexibot.measures.language import Choices
from lexibot.reports.placing import positions
from lexibot.reports.snapshots import Snapshot
from lexibot.util.text import shortened
from lexibot.worlds.topology import ARENA
from lexicore.fixed import NONE

COLOURS: tuple[str, ...] = ("#8ec5ff", "#ffb86b", "#7fdcae", "#f7a1cf", "#f3e36b", "#bfa8ff")
COLOURS += ("#6fdde6", "#ff8f85", "#b9d96b", "#d9b08c", "#5f9fe0", "#d77fe8")
LETTERS = len(COLOURS)  # dialects with a colour of their own
SHAPES = ("circle", "square", "diamond", "hexagon")  # of each rule's robots
MOST_LINKS, PAGE_LINKS = 4_000, 100_000  # in a picture, and at all moments together
SMALL_TEAM = 12  # where all can talk, the links of a larger one would show nothing


def network(
    experiment: LexiconExperiment,
    robots: Sequence[str],
    snapshots: Sequence[Snapshot],
    arrivals: Sequence[int],
) -> dict[str, Any]:
    """Gather the picture's facts. Positions and links are given once, or for each moment."""
    topology, count = str(experiment.settings.topology), len(robots)
    spots = [positions(topology, count, experiment.links)]
    gaps = np.linalg.norm(spots[0][:, None] - spots[0], axis=2) + np.eye(count)
    room = 0.25 / count**0.5 if topology == ARENA else 0.38 * np.quantile(gaps.min(axis=1), 0.25)
    links = [experiment.links or list(combinations(range(count if count <= SMALL_TEAM else 0), 2))]
    if experiment.links_change:
        # A moment shows the round that led to it, and the start shows the first.
        wanted = [max(0, snapshot.rounds - 1) for snapshot in snapshots]
        rounds = enumerate(islice(experiment.encounters(), wanted[-1] + 1))
        met = {played: meeting for played, meeting in rounds if played in wanted}
        links = [met[played].links for played in wanted]
        if topology == ARENA:
            spots = [np.array(met[played].positions) for played in wanted]
    drawn = any(links) and max(map(len, links)) <= min(MOST_LINKS, PAGE_LINKS // len(links))
    parts = experiment.parts[::-1]  # so that --rule comes first
    rules = {place: at for at, part in enumerate(parts) for place in part.places}
    return {
        "robots": robots,
        "labels": shortened(robots, 14 if count <= SMALL_TEAM else 10),
        "meanings": experiment.given_names,
        "rules": [rules[place] for place in range(count)],
        "ruleNames": [part.name for part in parts if experiment.mix],
        "arena": topology == ARENA,
        "local": bool(experiment.links or experiment.links_change),
        "changing": experiment.links_change,
        "room": room,
        "colours": COLOURS,
        "newest": [experiment.newest(bisect_left(arrivals, s.rounds)) for s in snapshots],
        "positions": [each.round(3).tolist() for each in spots],
        "links": links if drawn or (not any(links) and experiment.links_change) else None,
        "moments": dialects([snapshot.choices for snapshot in snapshots]),
    }


def dialects(moments: Sequence[Choices]) -> list[dict[str, Any]]:
    """Rank each moment's dialects by size, and give the largest their letters.

    The letters are dealt from the end backwards, so that a dialect keeps its own while it lasts,
    and the one that prevails is A.
    """
    described = []
    letters: dict[tuple[int, ...], int] = {}
    for choices in reversed(moments):
        spoken = list(map(tuple, choices))
        ranks = {d: rank for rank, (d, _) in enumerate(Counter(spoken).most_common())}
        largest = list(ranks)[:LETTERS]
        letters = {dialect: letters[dialect] for dialect in largest if dialect in letters}
        free = iter(sorted({*range(LETTERS)} - {*letters.values()}))
        letters |= {d: next(free) for d in largest if d not in letters and {*d} != {NONE}}
        shown = [{"letter": letters.get(d, NONE), "signals": d} for d in largest]
        described.append({"ranks": [ranks[dialect] for dialect in spoken], "dialects": shown})
    return described[::-1]
