"""The moves that a Gymnasium environment lists in `P`, as those of its toy text do."""

import math
from typing import Any, NamedTuple

from lexibot.worlds.table_spec import TableWorldSpec
from lexicore.endings import GOAL, LOST
from lexicore.fixed import ONE

STEPS_WORTH_A_GOAL = 100


class Transition(NamedTuple):
    """One way in which a move can turn out."""

    chance: float
    state: int
    reward: float
    ends: bool


class Listing:
    """Reads `P`, with states and actions numbered from 0, and tells which endings are goals."""

    def __init__(self, moves: dict[int, list[list[Transition]]], starts: list[float]) -> None:
        self.starts = starts  # each state's chance; empty if the environment does not say
        rewards = {entry.reward for entry in _entries(moves)}
        self.moves = _in_play(moves, starts)
        self.endings = [entry for entry in _entries(self.moves) if entry.ends]
        self.scale = max([1, *map(abs, rewards)])
        # A table holds nothing below 0, so costs alone teach nothing. In such a world the cheapest
        # ending is the goal and pays 1, which outweighs the steps to it.
        self.cheapest = None
        if (cheapest_step := max(rewards - {0}, default=0)) < 0:
            self.cheapest = max((entry.reward for entry in self.endings), default=None)
            self.scale = max(self.scale, -cheapest_step * STEPS_WORTH_A_GOAL)

    @classmethod
    def of(cls, environment: Any, starts: Any) -> "Listing | None":
        """Read an unwrapped environment; return None if its `P` is no complete list of moves."""
        try:
            states, actions = _numbers(environment.observation_space), environment.action_space
            moves = {
                state - states[0]: [_read(listed[a], states[0]) for a in _numbers(actions)]
                for state, listed in _items(environment.P)
                if state in states and any(entries for _, entries in _items(listed))
            }
            chances = [float(chance) for chance in starts]
            return cls(moves, chances if len(chances) == len(states) else [])
        except (AttributeError, LookupError, TypeError, ValueError):
            return None

    def is_goal(self, reward: float) -> bool:
        """Tell whether an ending with this reward is the goal."""
        return reward > 0 or reward == self.cheapest

    def goal_at(self, state: int) -> bool | None:
        """Tell whether a trial that ends in this state has reached the goal; None if it depends."""
        verdicts = {self.is_goal(entry.reward) for entry in self.endings if entry.state == state}
        return verdicts.pop() if len(verdicts) == 1 else None

    def table(self, states: int, actions: int) -> TableWorldSpec | None:
        """Return the world as a table, if every move is certain and the starts equally likely."""
        moves = [{self._step(entry) for entry in move} for move in self._every(states, actions)]
        if len(set(self.starts) - {0}) != 1 or any(len(move) != 1 for move in moves):
            return None
        places, rewards = map(list, zip(*(move.pop() for move in moves), strict=True))
        starts = [state for state, chance in enumerate(self.starts) if chance]
        return TableWorldSpec(actions, places, rewards, starts)

    def chances(self, states: int, actions: int) -> list[list[tuple[int, float]]]:
        """Return, for each state and action in turn, where it may lead and with what chance."""
        return [
            [(self._step(entry)[0], entry.chance) for entry in move]
            for move in self._every(states, actions)
        ]

    def _every(self, states: int, actions: int) -> list[list[Transition]]:
        nowhere = [[Transition(1, LOST, 0, False)]] * actions  # from the inside of a hole, say
        return [move for state in range(states) for move in self.moves.get(state, nowhere)]

    def _step(self, entry: Transition) -> tuple[int, int]:
        if entry.ends and entry.reward == self.cheapest:
            return GOAL, ONE
        ending = GOAL if entry.reward > 0 else LOST
        return ending if entry.ends else entry.state, round(entry.reward / self.scale * ONE)


def _numbers(space: Any) -> range:
    return range(int(space.start), int(space.start + space.n))


def _items(listed: Any) -> Any:
    return listed.items() if isinstance(listed, dict) else enumerate(listed)


def _read(listed: Any, first: int) -> list[Transition]:
    move = [
        Transition(float(p), int(s) - first, float(r), bool(end)) for p, s, r, end in listed if p
    ]
    total = sum(entry.chance for entry in move)
    if not (math.isclose(total, 1, abs_tol=1e-3) and all(math.isfinite(e.reward) for e in move)):
        raise ValueError("a move's chances must add up to 1, and its rewards be numbers")
    return [entry._replace(chance=entry.chance / total) for entry in move]


def _entries(moves: dict[int, list[list[Transition]]]) -> list[Transition]:
    return [entry for state in moves.values() for move in state for entry in move]


def _in_play(moves: dict[int, Any], starts: list[float]) -> dict[int, list[list[Transition]]]:
    """Leave out the states in which no trial makes a move, such as the inside of a hole."""
    reached = [state for state, chance in enumerate(starts) if chance] or [
        state for state in moves if any(e[1:] != (state, 0, True) for m in moves[state] for e in m)
    ]
    for state in reached:
        reached += {e.state for move in moves[state] for e in move if not e.ends} - {*reached}
    return {state: moves[state] for state in reached}
