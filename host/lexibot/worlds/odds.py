"""A world whose moves have known chances, as a log keeps it."""

import msgspec


class Odds(msgspec.Struct, frozen=True):
    """The chances of a world's starts and moves."""

    actions: int
    moves: list[list[tuple[int, float]]]  # state by state, where each action may lead, how likely
    starts: list[float]  # each state's chance; empty if they are unknown
    max_steps: int
