"""How often each meaning, or each state, comes up."""

from array import array

from lexicore import TYPE_CHECKING, const
from lexicore.act import act, deliver

if TYPE_CHECKING:
    from lexicore.games.roles import ActLog, Medium, Talker
    from lexicore.generator import Generator

CERTAIN = const(1 << 29)


class Turns:
    """Every meaning comes up once in an act."""

    def act(
        self, speaker: "Talker", listener: "Talker", medium: "Medium", log: "ActLog", _: "Generator"
    ) -> None:
        act(speaker, listener, medium, log)


class Priors:
    """Each has its own chance. The world draws it, so a robot need not know the chances."""

    def __init__(self, bounds: "list[int]") -> None:
        """Take the running totals of the chances, of which the last is CERTAIN."""
        self.bounds = array("i", bounds)

    def draw(self, generator: "Generator") -> int:
        drawn = generator.wide_below(CERTAIN)
        index = 0
        for i in range(len(self.bounds)):
            index += drawn >= self.bounds[i]
        return index

    def act(
        self,
        speaker: "Talker",
        listener: "Talker",
        medium: "Medium",
        log: "ActLog",
        generator: "Generator",
    ) -> None:
        for _ in range(speaker.meanings):
            meaning = self.draw(generator)
            deliver(speaker, listener, speaker.say(meaning), meaning, medium, log)
