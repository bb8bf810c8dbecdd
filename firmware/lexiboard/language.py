"""The language that this robot has learned, for its own program to use."""

from lexiboard import storage
from lexicore import TYPE_CHECKING
from lexicore.fixed import NONE

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Language:
    """Answers as the robot would without exploring: None where it is undecided. Never learns."""

    def __init__(self, agent: "Any") -> None:
        self.agent = agent
        if hasattr(agent, "meanings"):
            self.role = "player"
        else:
            self.role = "sender" if agent.sender else "receiver"

    def signal_for(self, meaning: int) -> "int | None":
        """The word for a meaning or, in the sender of `oneway`, for a state."""
        self.require("player", "sender")
        choose = self.agent.signal_for if self.role == "player" else self.policy
        return _look_up(choose, meaning, self.agent.table.rows)

    def meaning_of(self, signal: int) -> "int | None":
        self.require("player")
        return _look_up(self.agent.meaning_of, signal, self.agent.table.columns)

    def action_for(self, signal: int) -> "int | None":
        """What the receiver of `oneway` does on hearing the signal."""
        self.require("receiver")
        return _look_up(self.policy, signal, self.agent.table.rows)

    def policy(self, seen: int) -> int:
        """Equally good ways tie, so take the first, unless the robot has ruled out none."""
        choice: int = self.agent.policy(seen)
        if choice != NONE:
            return choice
        table = self.agent.table
        row = [table.get(seen, column) for column in range(table.columns)]
        return NONE if min(row) == max(row) else row.index(max(row))

    def require(self, *roles: str) -> None:
        if self.role not in roles:
            raise ValueError("this robot learned as a " + self.role + ", not as a " + roles[0])


def load() -> "Language | None":
    """From the tables that the robot saved at the end of its last run; None if it has none."""
    agent = storage.load()
    return Language(agent) if agent else None


def _look_up(choose: "Callable[[int], int]", index: int, count: int) -> "int | None":
    if not 0 <= index < count:
        raise ValueError("the language has 0 to " + str(count - 1) + ", not " + str(index))
    choice = choose(index)
    return None if choice == NONE else choice
