"""Who can talk to whom in `lexicon`."""

from lexibot.errors import BadInput
from lexibot.settings import Lexicon
from lexicore.schedule import round_robin

Link = tuple[int, int]


def links_of(settings: Lexicon) -> list[Link] | None:
    """The pairs that can talk; None if all can."""
    if settings.topology != "complete":
        raise BadInput(f"unknown topology {settings.topology!r}")
    return None


def waves(robots: int, links: list[Link] | None) -> list[list[Link]]:
    """The links in groups that share no robot."""
    if links is None:
        return round_robin(robots)
    groups: list[list[Link]] = []
    busy: list[set[int]] = [set() for _ in range(robots)]
    for first, second in links:
        taken = busy[first] | busy[second]
        wave = next(wave for wave in range(len(groups) + 1) if wave not in taken)
        if wave == len(groups):
            groups.append([])
        groups[wave].append((first, second))
        busy[first].add(wave)
        busy[second].add(wave)
    return groups
