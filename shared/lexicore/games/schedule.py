"""Who talks to whom in each round of `lexicon`."""

from array import array

from lexicore import TYPE_CHECKING
from lexicore.games.game import SCHEDULE_STREAM
from lexicore.generator import Generator

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    Wave = list[tuple[int, int]]  # pairs that share no robot


def round_robin(robots: int) -> "Iterator[Wave]":
    """Yield every pair once, in waves, by the circle method."""
    circle = robots - 1 + robots % 2
    for pivot in range(circle):
        wave = [((pivot + i) % circle, (pivot - i) % circle) for i in range(1, circle // 2 + 1)]
        if circle < robots:
            wave.append((pivot, circle))
        yield wave


class Schedule:
    """Draws a round's acts from the links: the pairs of robots that can talk.

    A round plays every link once, wave by wave; or, with `random_pairs`, that many drawn links.
    """

    VARYING: "tuple[str, ...]" = ("firsts", "seconds", "wave_starts", "wave_order", "seats")
    VARYING += ("speakers", "listeners")
    UNSAVED = VARYING  # constant, or drawn afresh each round

    def __init__(self, robots: int, waves: "Iterable[Wave]", random_pairs: int) -> None:
        self.generator = Generator()
        self.firsts = array("h")
        self.seconds = array("h")
        self.wave_starts = array("i", [0])
        for wave in waves:
            for first, second in wave:
                self.firsts.append(first)
                self.seconds.append(second)
            self.wave_starts.append(len(self.firsts))
        self.wave_order = array("h", range(len(self.wave_starts) - 1))
        self.seats = array("h", range(robots))
        self.complete = int(2 * len(self.firsts) == robots * (robots - 1))
        self.random_pairs = random_pairs
        self.acts = random_pairs or len(self.firsts)  # in the present round
        self.speakers = array("h", bytes(2 * self.acts))
        self.listeners = array("h", bytes(2 * self.acts))
        self.noise_seed = 0

    def start(self, seed: int) -> None:
        self.generator.seed(seed, SCHEDULE_STREAM)

    def advance(self, rounds: int) -> None:
        """Bring the links to where they are once so many rounds have been played."""

    def in_touch(self, first: int, second: int) -> bool:
        """Whether two linked robots can talk in the present round."""
        return True

    def draw(self) -> None:
        self.noise_seed = self.generator.wide_below(0x3FFFFFFF)
        self.acts = 0
        if self.random_pairs:
            self.draw_pairs()
            return
        if self.complete:  # elsewhere a change of seats would change a robot's neighbours
            self.generator.permute(self.seats)
        self.generator.permute(self.wave_order)
        for i in range(len(self.wave_order)):
            wave = self.wave_order[i]
            for link in range(self.wave_starts[wave], self.wave_starts[wave + 1]):
                self.cast(link)

    def draw_pairs(self) -> None:
        for _ in range(self.random_pairs):
            self.cast(self.generator.wide_below(len(self.firsts)))

    def cast(self, link: int) -> None:
        """Add an act on this link, if it is in touch."""
        first = self.seats[self.firsts[link]]
        second = self.seats[self.seconds[link]]
        if self.in_touch(first, second):
            speaker = first + (second - first) * self.generator.below(2)
            self.speakers[self.acts] = speaker
            self.listeners[self.acts] = first + second - speaker
            self.acts += 1
