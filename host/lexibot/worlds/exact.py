"""Scores policies by their chance of reaching the goal, where the moves' chances are known."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from lexibot.worlds.evidence import Greedy
from lexibot.worlds.odds import Odds

_PARTS = 1_000_000  # scores are rounded to millionths
_LOOKAHEAD = 200  # steps for which choices are weighed one by one
_DISCOUNTS = (0.9, 0.99, 0.999999)
_DIGITS = 12  # later ones differ between computers, and must decide nothing

Chances = NDArray[np.float64]
Policy = tuple[int, ...]


class ExactScorer:
    """Compares a policy's chance of reaching the goal in time with the best policy's."""

    def __init__(self, odds: Odds) -> None:
        self._odds = odds
        self._states = states = len(odds.moves) // odds.actions
        # Two more states stand for the endings, so that LOST and GOAL index them from the end.
        self._moves = np.zeros((states + 2, odds.actions, states + 2))
        self._moves[-1, :, -1] = 1
        for at, move in enumerate(odds.moves):
            for place, chance in move:
                self._moves[*divmod(at, odds.actions), place] += chance
        self._goal = np.eye(states + 2)[-1]
        self._best = lru_cache(self._search)
        self._worst = lru_cache(self._chances_at_worst)

    def allows(self, state: int, action: int, place: int) -> bool:
        """Tell whether a move can lead to this state or ending."""
        return bool(self._moves[state, action, place])

    def score(self, greedy: Greedy, started: Sequence[int]) -> Fraction:
        """Return the greedy actions' chance of the goal, as a share of the best.

        Where the starts' chances are unknown or untrue, those that trials `started` in count alike.
        """
        listed = self._odds.starts
        true = listed and all(
            chance or not met for chance, met in zip(listed, started, strict=True)
        )
        starts = (*(listed if true else started), 0, 0)
        best = self._best(starts)
        share = (
            float(self._worst(tuple(map(greedy, range(self._states)))) @ starts) / best
            if best
            else 0
        )
        return Fraction(round(round(min(share, 1), _DIGITS) * _PARTS), _PARTS)

    def _chances_at_worst(self, greedy: tuple[tuple[int, ...], ...]) -> Chances:
        """Return each state's chance of the goal, with every tie broken in the worst way."""
        barred = np.zeros(self._moves.shape[:2])
        barred[: self._states] = np.inf
        for state, actions in enumerate(greedy):
            barred[state, actions] = 0
        chances, steps = self._goal, min(self._odds.max_steps, _LOOKAHEAD)
        for _ in range(steps):
            choices = self._moves @ chances + barred
            chances = choices.min(axis=1)
        policy = choices.round(_DIGITS).argmin(axis=1)
        return np.asarray(self._after(tuple(policy), self._odds.max_steps - steps) @ chances)

    def _after(self, policy: Policy, steps: int) -> Chances:
        """Return the chance that so many steps lead from each state to each other."""
        return np.linalg.matrix_power(self._moves[range(len(policy)), policy], steps)

    def _search(self, starts: tuple[float, ...]) -> float:
        """Return the best chance of any policy that is found.

        Robots cannot count the steps that are left, so dynamic programming alone would ask too much
        of them. It gives first guesses here, which are improved one state at a time.
        """

        def chance(policy: Policy) -> float:
            return round(float(self._after(policy, self._odds.max_steps)[:, -1] @ starts), _DIGITS)

        guesses: dict[Policy, None] = {}
        for discount in _DISCOUNTS:
            values = self._goal
            for _ in range(min(self._odds.max_steps, 10 * _LOOKAHEAD)):
                choices = discount * (self._moves @ values)
                values = np.maximum(choices.max(axis=1), self._goal)
                guesses[tuple(choices.round(_DIGITS).argmax(axis=1))] = None
        found = []
        for policy in sorted(guesses, key=chance)[-3:]:
            best, earlier = chance(policy), -1.0
            while earlier < best < sum(starts):
                earlier = best
                for state, action in product(range(self._states), range(self._odds.actions)):
                    changed = (*policy[:state], action, *policy[state + 1 :])
                    if (better := chance(changed)) > best:
                        policy, best = changed, better
            found.append(best)
        return max(found)
