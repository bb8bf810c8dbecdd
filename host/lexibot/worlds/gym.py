"""Gymnasium's environments with discrete states and actions."""

import json
import re
from contextlib import suppress
from typing import Any

from lexibot.errors import BadInput, LexibotError
from lexibot.util.extras import require
from lexibot.worlds.live import Observation
from lexibot.worlds.objects import checked_size, users_code
from lexibot.worlds.table import TableWorldSpec
from lexicore.endings import CAPPED, GOAL, LOST
from lexicore.fixed import ONE
from lexicore.wire.sensing import observation

# The wrappers that change no state, action or reward
TRANSPARENT = ("TimeLimit", "OrderEnforcing", "PassiveEnvChecker")
STEPS_WORTH_A_GOAL = 100


def make_environment(text: str) -> Any:
    """From ID,NAME=VALUE,..., where a value is JSON, True, False or plain text."""
    name, *pairs = re.split(r",\s*(?=\w+\s*=)", text)
    if "=" in name:
        raise BadInput("arguments follow commas, as in gym:FrozenLake-v1,is_slippery=false")
    arguments = {key.strip(): _value(value) for key, value in (p.split("=", 1) for p in pairs)}
    gymnasium = require("gymnasium", "gym")
    with users_code(f"making the environment {name}", BadInput):
        return gymnasium.make(name.strip(), **arguments)


def _value(text: str) -> Any:
    text = text.strip()
    with suppress(ValueError):
        return json.loads(text.lower() if text.isalpha() else text)
    return text


class GymSource:
    """An environment. Those of Gymnasium's toy text list their transitions, in `P`."""

    moves_receiver = False

    def __init__(self, environment: Any) -> None:
        self._environment = environment
        self.states = _size(environment.observation_space, "states")
        self.actions = _size(environment.action_space, "actions")
        inner = environment.unwrapped
        self.physical = bool(getattr(inner, "physical", not hasattr(inner, "P")))
        layers = _wrappers(environment)
        limits = [layer._max_episode_steps for layer in layers if _kind(layer) == "TimeLimit"]
        self.max_steps: int | None = min(limits, default=None)
        altered = sum("step" in vars(cls) for cls in type(inner).__mro__) > 2 or any(
            _kind(layer) not in TRANSPARENT for layer in layers
        )
        self._transitions = {} if altered else getattr(inner, "P", {})
        outcomes = [
            outcome
            for state in range(len(self._transitions))
            for action in range(self.actions)
            for outcome in self._outcomes(state, action)
        ]
        rewards = {reward for _, reward, _ in outcomes} - {0}
        self._scale = max([1, *map(abs, rewards)])
        # A table holds nothing below 0, so costs alone teach nothing. In such a world the cheapest
        # ending is the goal and pays 1, which outweighs the steps to it.
        self._cheapest = None
        if rewards and max(rewards) < 0:
            self._cheapest = max((reward for _, reward, end in outcomes if end), default=None)
            self._scale = max(self._scale, -max(rewards) * STEPS_WORTH_A_GOAL)

    def table(self) -> TableWorldSpec | None:
        """None unless every move is known and certain, and the starts are equally likely."""
        inner = self._environment.unwrapped
        chances = list(getattr(inner, "initial_state_distrib", ()))
        if not self._transitions or len(set(chances) - {0}) != 1 or inner.render_mode == "human":
            return None
        starts = [state for state, chance in enumerate(chances) if chance]
        # What no trial can reach, such as the inside of a hole, leads nowhere.
        steps = [(LOST, 0)] * (self.states * self.actions)
        reached = list(starts)
        for state in reached:
            for action in range(self.actions):
                outcomes = {self._observed(*one) for one in self._outcomes(state, action)}
                if len(outcomes) != 1:
                    return None
                following, _ = steps[state * self.actions + action] = outcomes.pop()
                if following >= 0 and following not in reached:
                    reached.append(following)
        return TableWorldSpec(self.actions, [s[0] for s in steps], [s[1] for s in steps], starts)

    def begin(self, seed: int) -> Observation:
        with users_code("the environment's reset()"):
            state, _ = self._environment.reset(seed=seed)
        return self._observed(state, 0, False)

    def move(self, action: int) -> Observation:
        action += int(self._environment.action_space.start)
        with users_code(f"the environment's step({action})"):
            state, reward, ended, truncated, info = self._environment.step(action)
        following, paid = self._observed(state, reward, ended, info.get("is_success"))
        return CAPPED if truncated and not ended else following, paid

    def _outcomes(self, state: int, action: int) -> list[tuple[int, float, bool]]:
        return [outcome[1:] for outcome in self._transitions[state][action] if outcome[0]]

    def _observed(self, state: Any, reward: Any, ended: bool, success: Any = None) -> Observation:
        if not abs(reward) <= self._scale:
            raise LexibotError(
                f"the environment paid {reward}, and rewards run from -1 to 1;"
                " scale them with gymnasium.wrappers.TransformReward in a world file"
            )
        paid = round(float(reward) / self._scale * ONE)
        if ended and reward == self._cheapest:
            return GOAL, ONE
        if ended:
            won = reward > 0 if success is None else success
            return GOAL if won else LOST, paid
        with users_code("the environment"):
            first = self._environment.observation_space.start
            return observation(int(state - first), self.states)[0], paid


def _size(space: Any, what: str) -> int:
    if not isinstance(space, require("gymnasium", "gym").spaces.Discrete):
        raise BadInput(
            f"the environment's {what} are a {_kind(space)}, and robots need Discrete ones;"
            " wrap it in a world file"
        )
    return checked_size(int(space.n), what)


def _wrappers(environment: Any) -> list[Any]:
    if environment is environment.unwrapped:
        return []
    return [environment, *_wrappers(environment.env)]


def _kind(thing: object) -> str:
    return type(thing).__name__
