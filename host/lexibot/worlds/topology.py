"""Who can talk to whom in `lexicon`."""

import hashlib
import math
import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from lexibot.errors import BadInput
from lexibot.settings.games import MAX_ROBOTS, Lexicon
from lexibot.worlds.edgelist import read_edges
from lexicore.games.schedule import round_robin

Edge = tuple[int, int]


def _ring(robots: int) -> list[Edge]:
    return [(place, (place + 1) % robots) for place in range(robots)]


def _grid(robots: int) -> list[Edge]:
    """Row by row in the smallest square that holds the team, so the last row may be short."""
    width = math.isqrt(robots - 1) + 1
    across = [(place - 1, place) for place in range(robots) if place % width]
    return across + [(place - width, place) for place in range(width, robots)]


def _star(robots: int) -> list[Edge]:
    return [(0, place) for place in range(1, robots)]


SHAPES: dict[str, Callable[[int], list[Edge]]] = {"ring": _ring, "grid": _grid, "star": _star}


def connect(settings: Lexicon, *, sized: bool) -> tuple[Lexicon, list[Edge] | None]:
    """The pairs that can talk, or None if all can. Unless `sized`, a graph sets the team's size."""
    topology = settings.topology
    if topology == "complete":
        return settings, None
    if isinstance(topology, str) and topology in SHAPES:
        links = _tidy(SHAPES[topology](settings.robots))
    else:
        if isinstance(topology, str) and not Path(topology).is_file():
            raise BadInput(
                f"the topology must be complete, {', '.join(SHAPES)} or a file of edges,"
                f" and there is no file {topology!r}"
            )
        name = topology if isinstance(topology, str) else "the graph"
        links = _numbered(name, read_edges(topology) if isinstance(topology, str) else topology)
        robots = 1 + max(second for _, second in links)
        if sized and robots != settings.robots:
            raise BadInput(
                f"{name} has {robots} robots and the team has {settings.robots};"
                f" set robots to {robots}, or leave it out"
            )
        if not isinstance(topology, str):  # tables of runs repeat the settings in every row
            name = f"graph-{hashlib.sha256(repr(links).encode()).hexdigest()[:8]}"
        settings = replace(settings, robots=robots, topology=name)
    everyone = settings.robots * (settings.robots - 1) // 2
    return settings, None if len(links) == everyone else links


def pairs_of(graph: Any) -> tuple[Edge, ...]:
    """The links of a networkx graph, or of pairs of labels, between numbered robots."""
    if hasattr(graph, "is_directed") and graph.is_directed():
        raise BadInput("a link works both ways, and the graph is directed; use to_undirected()")
    edges = graph.edges() if hasattr(graph, "edges") else graph
    try:
        pairs = [tuple(edge) if not isinstance(edge, str) else () for edge in edges]
        labelled = [(str(first), str(second)) for first, second in pairs]
    except (TypeError, ValueError):
        raise BadInput("the topology must be a name, a file, a graph or a list of pairs") from None
    return tuple(_numbered("the graph", labelled, getattr(graph, "nodes", ())))


def _numbered(name: str, edges: Iterable[tuple[Any, Any]], nodes: Iterable[Any] = ()) -> list[Edge]:
    """Robots take their places in the order of their labels, however the edges are listed."""
    pairs = [(str(first), str(second)) for first, second in edges]
    labels = sorted({*map(str, nodes), *(label for pair in pairs for label in pair)}, key=_order)
    if not pairs or len(labels) > MAX_ROBOTS:
        found = f"{len(labels):,} robots" if pairs else "no links"
        raise BadInput(f"{name} has {found}; it must link 2 to {MAX_ROBOTS:,} robots")
    for one, other in pairwise(labels):
        if _order(one) == _order(other):
            one, other = sorted((one, other))
            raise BadInput(f"{name} has both {one!r} and {other!r}; spell each robot one way")
    if loop := next((pair for pair in pairs if pair[0] == pair[1]), None):
        raise BadInput(f"{name} links {loop[0]!r} to itself; a robot cannot be its own listener")
    places = {label: place for place, label in enumerate(labels)}
    links = _tidy((places[first], places[second]) for first, second in pairs)
    if apart := _unreached(len(labels), links):
        raise BadInput(
            f"{name} is not connected, so the team could never agree:"
            f" no path leads from {labels[0]!r} to {labels[min(apart)]!r}"
        )
    return links


def _order(label: str) -> list[str | int]:
    """Puts robot2 before robot10, and is equal for what may be two spellings of one robot."""
    parts = re.split(r"(\d{1,18})", label.casefold().rstrip("."))
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]


def _tidy(links: Iterable[Edge]) -> list[Edge]:
    return sorted({(min(link), max(link)) for link in links})


def _unreached(robots: int, links: list[Edge]) -> set[int]:
    """The robots to which no path leads from the first."""
    neighbours: list[set[int]] = [set() for _ in range(robots)]
    for first, second in links:
        neighbours[first].add(second)
        neighbours[second].add(first)
    unreached, frontier = set(range(1, robots)), [0]
    while frontier:
        found = neighbours[frontier.pop()] & unreached
        unreached -= found
        frontier += found
    return unreached


def waves(robots: int, links: list[Edge] | None) -> list[list[Edge]]:
    """The links in groups that share no robot."""
    if links is None:
        return round_robin(robots)
    groups: list[list[Edge]] = []
    busy = [0] * robots  # a bit for each wave that the robot plays in
    for first, second in links:
        taken = busy[first] | busy[second]
        free = ~taken & (taken + 1)
        if free.bit_length() > len(groups):
            groups.append([])
        groups[free.bit_length() - 1].append((first, second))
        busy[first] |= free
        busy[second] |= free
    return groups
