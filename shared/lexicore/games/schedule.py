"""Who talks to whom in each round of `lexicon`."""

from array import array

from lexicore import TYPE_CHECKING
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

    VARYING = ("firsts", "seconds", "wave_starts", "wave_order", "seats", "speakers", "listeners")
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
        self.acts = random_pairs or len(self.firsts)
        self.speakers = array("h", bytes(2 * self.acts))
        self.listeners = array("h", bytes(2 * self.acts))
        self.noise_seed = 0

    def draw(self) -> None:
        self.noise_seed = self.generator.wide_below(0x3FFFFFFF)
        if self.random_pairs:
            for act in range(self.acts):
                self.cast(act, self.generator.wide_below(len(self.firsts)))
            return
        if self.complete:  # elsewhere a change of seats would change a robot's neighbours
            self.generator.permute(self.seats)
        self.generator.permute(self.wave_order)
        act = 0
        for i in range(len(self.wave_order)):
            wave = self.wave_order[i]
            for link in range(self.wave_starts[wave], self.wave_starts[wave + 1]):
                self.cast(act, link)
                act += 1

    def cast(self, act: int, link: int) -> None:
        first = self.seats[self.firsts[link]]
        second = self.seats[self.seconds[link]]
        speaker = first + (second - first) * self.generator.below(2)
        self.speakers[act] = speaker
        self.listeners[act] = first + second - speaker
