"""Links that come and go: robots that walk about, and contacts that were recorded."""

from array import array

from lexicore import TYPE_CHECKING, const
from lexicore.games.game import SCHEDULE_STREAM, WORLD_STREAM
from lexicore.games.schedule import Schedule, round_robin
from lexicore.generator import Generator

if TYPE_CHECKING:
    from collections.abc import Iterable

    from lexicore.games.schedule import Wave

SIDE = const(16384)  # of the arena; the square of its diagonal still fits a small integer
_DISC = const(127)  # the radius within which a heading is drawn


class Encounters(Schedule):
    """Plays only the links that are `in_touch`, which `advance` changes before each round."""

    VARYING: "tuple[str, ...]" = Schedule.VARYING + ("open_links",)
    UNSAVED = VARYING

    def __init__(self, robots: int, waves: "Iterable[Wave]", random_pairs: int) -> None:
        super().__init__(robots, waves, random_pairs)
        self.open_links = array("i", bytes(4 * len(self.firsts)))

    def draw_pairs(self) -> None:
        count = 0
        for link in range(len(self.firsts)):
            self.open_links[count] = link
            count += self.in_touch(self.firsts[link], self.seconds[link])
        for _ in range(self.random_pairs if count else 0):
            self.cast(self.open_links[self.generator.wide_below(count)])


class Arena(Encounters):
    """Robots walk at random in a square, and can talk while they are within reach."""

    VARYING = Encounters.VARYING + ("xs", "ys")

    def __init__(self, robots: int, reach: int, step: int, random_pairs: int) -> None:
        super().__init__(robots, round_robin(robots), random_pairs)
        self.reach = reach
        self.step = step
        self.walk = Generator()  # of its own, so that the paths do not depend on the talk
        self.xs = array("h", bytes(2 * robots))
        self.ys = array("h", bytes(2 * robots))

    def start(self, seed: int) -> None:
        self.generator.seed(seed, SCHEDULE_STREAM)
        self.walk.seed(seed, WORLD_STREAM)
        for place in range(len(self.xs)):
            self.xs[place] = self.walk.below(SIDE)
            self.ys[place] = self.walk.below(SIDE)

    def advance(self, rounds: int) -> None:
        for place in range(len(self.xs)):
            u = v = _DISC
            while u * u + v * v > _DISC * _DISC:
                bits = self.walk.bits()
                u = 2 * (bits & 127) - _DISC
                v = 2 * (bits >> 9) - _DISC
            # The cosine and sine of twice this point's angle need no root (von Neumann).
            self.xs[place] = self.moved(self.xs[place], u * u - v * v, u * u + v * v)
            self.ys[place] = self.moved(self.ys[place], 2 * u * v, u * u + v * v)

    def moved(self, position: int, part: int, whole: int) -> int:
        """The position after this part of a step, which bounces off the walls."""
        position = abs(position + (self.step * part + whole // 2) // whole)
        return min(position, 2 * SIDE - position)

    def in_touch(self, first: int, second: int) -> bool:
        across = self.xs[first] - self.xs[second]
        along = self.ys[first] - self.ys[second]
        return across * across + along * along <= self.reach * self.reach


class Contacts(Encounters):
    """Each round is the next moment of a recording, which repeats."""

    VARYING = Encounters.VARYING + ("pairs", "moment_starts", "last_met")
    UNSAVED = VARYING

    def __init__(
        self, robots: int, waves: "Iterable[Wave]", moments: "list[Wave]", random_pairs: int
    ) -> None:
        super().__init__(robots, waves, random_pairs)
        self.pairs = array("i", [self.pair(a, b) for moment in moments for a, b in moment])
        self.moment_starts = array("i", [0])
        for moment in moments:
            self.moment_starts.append(self.moment_starts[len(self.moment_starts) - 1] + len(moment))
        self.last_met = array("i", bytes(4 * robots * robots))  # for each pair, a moment
        self.moment = 0  # counted from 1

    def pair(self, first: int, second: int) -> int:
        return min(first, second) * len(self.seats) + max(first, second)

    def advance(self, rounds: int) -> None:
        self.moment = 1 + rounds % (len(self.moment_starts) - 1)
        for i in range(self.moment_starts[self.moment - 1], self.moment_starts[self.moment]):
            self.last_met[self.pairs[i]] = self.moment

    def in_touch(self, first: int, second: int) -> bool:
        return self.last_met[self.pair(first, second)] == self.moment
