"""The language that this robot has learned, for its own program to use."""

from lexiboard.saved_agent import recall
from lexicore import TYPE_CHECKING
from lexicore.fixed import NONE

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_ROLES = {"lexicon": ("player",), "oneway": ("receiver", "sender")}


class Language:
    """Answers as the robot would without exploring: None where it is undecided. Never learns."""

    def __init__(self, agent: "Any", names: str = "") -> None:
        self.agent = agent
        self.names = names.split("\n") if names else []  # of the meanings
        self.role = _ROLES.get(agent.GAME, (agent.GAME,))[getattr(agent, "sender", 0)]

    def signal_for(self, meaning: "int | str") -> "int | None":
        """The word for a meaning, by number or name; in the sender of `oneway`, for a state."""
        self.require("player", "sender")
        if isinstance(meaning, str):
            if meaning not in self.names:
                known = ", ".join(self.names) or "no names; give them in --meanings"
                raise ValueError("no meaning is named " + meaning + "; the language has " + known)
            meaning = self.names.index(meaning)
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
        """The best choice. Of equally good ones it is the first, unless none is ruled out."""
        choice: int = self.agent.policy(seen)
        if choice != NONE:
            return choice
        table = self.agent.table
        top = table.row_maximum(seen)
        best = [column for column in range(table.columns) if table.get(seen, column) == top]
        return best[0] if len(best) < table.columns else NONE

    def require(self, *roles: str) -> None:
        if self.role not in roles:
            raise ValueError("this robot learned as a " + self.role + ", not as a " + roles[0])


def load() -> "Language | None":
    """The language that the robot saved at the end of its last run; None if it has none."""
    agent, names = recall()
    return Language(agent, names) if agent else None


def _look_up(choose: "Callable[[int], int]", index: int, count: int) -> "int | None":
    if not 0 <= index < count:
        raise ValueError("the language has 0 to " + str(count - 1) + ", not " + str(index))
    choice = choose(index)
    return None if choice == NONE else choice
