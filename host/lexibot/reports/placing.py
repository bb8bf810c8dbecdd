"""Places the robots of a network for a picture."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexibot.worlds.topology import Edge

Points = NDArray[np.float64]

POWER_STEPS = 20
EFFORT = 4_000_000  # pairs of robots, times the steps that improve their distances


def positions(topology: str, robots: int, links: Sequence[Edge] | None) -> Points:
    """Give each robot its x and y in the unit square."""
    if links is None or topology == "ring":
        points = _circle(robots)
    elif topology == "star":
        points = np.vstack([(0, 0), _circle(robots - 1)])
    elif topology == "grid":
        points = np.column_stack(np.divmod(np.arange(robots), math.isqrt(robots - 1) + 1)[::-1])
    else:
        points = _spread(_hops(robots, links))
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return np.asarray(0.5 + (points - middle) / np.ptp(points, axis=0).max())


def _circle(robots: int) -> Points:
    angles = np.linspace(0, math.tau, robots, endpoint=False)
    return np.column_stack([np.sin(angles), -np.cos(angles)])


def _hops(robots: int, links: Sequence[Edge]) -> Points:
    """Count the links on the shortest way between any two robots (Floyd and Warshall)."""
    hops = np.full((robots, robots), robots, np.int16)
    firsts, seconds = np.array(links).T
    hops[firsts, seconds] = hops[seconds, firsts] = 1
    np.fill_diagonal(hops, 0)
    for via in range(robots):
        np.minimum(hops, hops[:, via, None] + hops[via], out=hops)
    return hops.astype(float)


def _spread(hops: Points) -> Points:
    """Find points whose distances are like these: classical scaling, then stress majorization."""
    robots, squares = len(hops), hops**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    axes = np.random.default_rng(0).random((robots, 2))
    for _ in range(POWER_STEPS):  # finds the two main axes, far sooner than all could be
        axes, lengths = np.linalg.qr(centred @ axes / -2)
    # Robots with the same neighbours would start at one point, and never part.
    points = axes * np.sqrt(np.abs(lengths.diagonal())) + 0.05 * _circle(robots)
    weights = np.divide(1, squares, out=np.zeros_like(hops), where=hops > 0)
    for _ in range(min(300, EFFORT // robots**2)):
        x, y = points.T
        pushes = weights * hops / np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 + 1e-9)
        aims = (weights - pushes) @ points + pushes.sum(axis=1)[:, None] * points
        points = (points + aims / weights.sum(axis=1)[:, None]) / 2
    return np.asarray(points)
