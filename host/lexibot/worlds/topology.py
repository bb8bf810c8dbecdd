"""Who can talk to whom in `lexicon`."""

import hashlib
import math
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from lexibot.errors import BadInput
from lexibot.settings.games import MAX_ROBOTS
from lexibot.util.once import once
from lexibot.worlds.edgelist import MISSING, Recording
from lexibot.worlds.graphfile import read_graph

Edge = tuple[int, int]

ARENA = "arena"


def _ring(robots: int) -> list[Edge]:
    return [(place, (place + 1) % robots) for place in range(robots)]


def _grid(robots: int) -> list[Edge]:
    """Fill the smallest square that holds the team, row by row; the last row may be short."""
    width = math.isqrt(robots - 1) + 1
    across = [(place - 1, place) for place in range(robots) if place % width]
    return across + [(place - width, place) for place in range(width, robots)]


def _star(robots: int) -> list[Edge]:
    return [(0, place) for place in range(1, robots)]


SHAPES: dict[str, Callable[[int], list[Edge]]] = {"ring": _ring, "grid": _grid, "star": _star}


class Network(NamedTuple):
    """A team's size, and the pairs of its robots that can talk."""

    name: str
    robots: int
    links: list[Edge] | None  # None if all can
    labels: Sequence[str] = ()  # the robots' names in a file
    moments: Sequence[list[Edge]] = ()  # of a recording: the links that are in touch at each


@once
def connect(topology: str | tuple[Edge, ...], robots: int | None, default: int) -> Network:
    """Build a shape, or read a graph, whose size `robots` must match."""
    size = robots or default
    if not isinstance(topology, str):
        links = list(pairs_of(topology))
        name = f"graph-{hashlib.sha256(repr(links).encode()).hexdigest()[:8]}"  # short, for CSV
        network = Network(name, 1 + max(second for _, second in links), links)
    elif topology in ("complete", ARENA):
        return Network(topology, size, None)
    elif topology in SHAPES:
        network = Network(topology, size, _tidy(SHAPES[topology](size)))
    elif Path(topology).is_file():
        network = _read(topology)
    else:
        raise BadInput(
            f"the topology must be complete, {', '.join(SHAPES)}, {ARENA} or a file of edges,"
            f" and there is no file {topology!r}"
        )
    check_size(topology if isinstance(topology, str) else "the graph", network, robots)
    complete = len(network.links or ()) == math.comb(network.robots, 2)
    return network._replace(links=None) if complete else network


def check_size(name: str, network: Network, robots: int | None) -> None:
    """Refuse a team of another size than the network's."""
    if robots and robots != network.robots:
        raise BadInput(
            f"{name} has {network.robots} robots and the team has {robots};"
            f" set robots to {network.robots}, or leave it out"
        )


@once
def _read(path: str) -> Network:
    graph = read_graph(path)
    labels, links = _numbered(graph, path)
    places = {label: place for place, label in enumerate(labels)}
    moments = graph.moments if isinstance(graph, Recording) else []
    numbered = [_tidy((places[one], places[other]) for one, other in met) for met in moments]
    return Network(path, len(labels), links, labels, numbered)


def pairs_of(graph: Any) -> tuple[Edge, ...]:
    """Return the links of a networkx graph, or of pairs of labels, between numbered robots."""
    return tuple(_numbered(graph, "the graph")[1])


def _labelled_pairs(graph: Any, name: str) -> list[tuple[str, str]]:
    if hasattr(graph, "is_directed") and graph.is_directed():
        raise BadInput(
            f"a link works both ways, and {name} is directed; make it undirected, as networkx's"
            " to_undirected() does"
        )
    edges = graph.edges() if hasattr(graph, "edges") else graph
    try:
        pairs = [tuple(edge) if not isinstance(edge, str) else () for edge in edges]
        return [(str(first), str(second)) for first, second in pairs]
    except (TypeError, ValueError):
        raise BadInput("the topology must be a name, a file, a graph or a list of pairs") from None


def _numbered(graph: Any, name: str) -> tuple[list[str], list[Edge]]:
    """Number the robots in the order of their labels, and check that they make one team."""
    pairs, nodes = _labelled_pairs(graph, name), getattr(graph, "nodes", ())
    labels = sorted({*map(str, nodes), *(label for pair in pairs for label in pair)}, key=_order)
    if not pairs or len(labels) > MAX_ROBOTS:
        found = f"{len(labels):,} robots" if pairs else "no links"
        raise BadInput(f"{name} has {found}; it must link 2 to {MAX_ROBOTS:,} robots")
    if (gap := next(filter(MISSING.fullmatch, labels), None)) is not None:
        raise BadInput(f"{name} has {gap!r}, which marks a missing value; drop it, or rename it")
    for one, other in pairwise(labels):
        if _order(one) == _order(other):
            one, other = sorted((one, other))
            raise BadInput(f"{name} has both {one!r} and {other!r}; spell each robot one way")
    if loop := next((pair for pair in pairs if pair[0] == pair[1]), None):
        raise BadInput(f"{name} links {loop[0]!r} to itself; drop that link")
    places = {label: place for place, label in enumerate(labels)}
    links = _tidy((places[first], places[second]) for first, second in pairs)
    if apart := _unreached(len(labels), links):
        raise BadInput(
            f"{name} is not connected, so the team could never agree:"
            f" no path leads from {labels[0]!r} to {labels[min(apart)]!r}; link them, or drop one"
        )
    return labels, links


def _order(label: str) -> list[str | int]:
    """Sort robot2 before robot10. Two spellings of one robot, as 1 and 1.0, come out equal."""
    parts = re.split(r"(\d{1,18})", re.sub(r"(\.0*|:)$", "", label.casefold()))
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]


def _tidy(links: Iterable[Edge]) -> list[Edge]:
    return sorted({(min(link), max(link)) for link in links})


def _unreached(robots: int, links: list[Edge]) -> set[int]:
    """Return the robots to which no path leads from the first."""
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


def waves(robots: int, links: list[Edge]) -> list[list[Edge]]:
    """Divide the links into groups that share no robot."""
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
