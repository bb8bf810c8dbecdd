"""What the learners of both games have in common."""

from lexicore.generator import Generator
from lexicore.table import Table


class Agent:
    """A table, a generator, and the rule that a subclass adds.

    All that a rule remembers lives in attributes made by `__init__`: integers, `array("h")` and
    `array("i")`. Those are what gets compiled, saved, restored and checked against the twin.
    """

    GAME = ""  # the name of the game that it plays
    VERSION = 1  # raise it whenever a seed would give another run
    FIXED: "tuple[str, ...]" = ()  # attributes that never change: constants when compiled
    PARAMETERS: "tuple[str, ...]" = ()  # integer attributes that a run may set

    def __init__(self, rows: int, columns: int) -> None:
        self.table = Table(rows, columns)
        self.generator = Generator()
        self.learning = 1

    def start(self, seed: int, stream: int) -> None:
        self.generator.seed(seed, stream)
        self.forget()
        self.reset()

    def forget(self) -> None:
        """Clear what the game keeps between exchanges."""

    def reset(self) -> None:
        """Give the table, and all else that the rule changes, its starting values."""

    def resume(self) -> None:
        """The table was just replaced by a learned one: rebuild what the rule derives from it."""
