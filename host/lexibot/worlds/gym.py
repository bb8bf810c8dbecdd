"""Gymnasium's environments with discrete states and actions."""

import ast
import json
import re
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

from lexibot.errors import BadInput, LexibotError, Notice
from lexibot.util.extras import require
from lexibot.util.once import once
from lexibot.worlds.floor_plan import STEPS, FloorPlan
from lexibot.worlds.gym_listing import Listing
from lexibot.worlds.live import Observation
from lexibot.worlds.objects import checked_size, users_code
from lexibot.worlds.odds import Odds
from lexibot.worlds.table_spec import TableWorldSpec
from lexicore.endings import CAPPED, GOAL, LOST
from lexicore.fixed import ONE
from lexicore.wire.sensing import observation

# Wrappers by what they change. Any other may change the moves.
_OF_MAKE = {"TimeLimit", "OrderEnforcing", "PassiveEnvChecker"}
_WATCHING = {"RecordEpisodeStatistics", "RecordVideo", "RenderCollection", "HumanRendering"}
_REWARDING = {"RewardWrapper", "NormalizeReward"}


@once
def make_environment(text: str) -> Any:
    """Make an environment from ID,NAME=VALUE,..."""
    name, *pairs = re.split(r",\s*(?=\w+\s*=)", text.rstrip(", "))
    if "=" in name:
        raise BadInput("arguments follow commas, as in gym:FrozenLake-v1,is_slippery=false")
    arguments: dict[str, Any] = {}
    for key, _, value in (map(str.strip, pair.partition("=")) for pair in pairs):
        if key in arguments:
            raise BadInput(f"the environment's argument {key} is given twice; give it once")
        arguments[key] = _value(value)
    gymnasium = require("gymnasium", "gym")
    if ":" in name and (folder := str(Path.cwd())) not in sys.path:  # MODULE:ID, as in a script
        sys.path.append(folder)
    with users_code(f"making the environment {name}", BadInput):
        return gymnasium.make(name.strip(), **arguments)


def _value(text: str) -> Any:
    """Read JSON, a Python literal, a fraction or plain text."""
    with suppress(ValueError):
        return json.loads(text.lower() if text.isalpha() else text)
    with suppress(SyntaxError, TypeError, ValueError):
        return ast.literal_eval(text)
    with suppress(ValueError, ZeroDivisionError):
        above, below = map(float, text.split("/"))
        return above / below
    if re.search(r"[][(){}=]|^(yes|no|on|off|)$", text, re.IGNORECASE):  # as text, each is true
        raise BadInput(
            f"cannot read the environment's argument {text!r}; write true, false, a number, a list"
            " or quoted text, and part arguments with commas; or make it in a world file"
        )
    return text


class GymBackend:
    """Makes the moves in an environment."""

    moves_receiver = False

    def __init__(self, environment: Any) -> None:
        self._environment = environment
        self._inner = inner = environment.unwrapped
        self.states = _size(getattr(environment, "observation_space", None), "states")
        self.actions = _size(getattr(environment, "action_space", None), "actions")
        self.physical = bool(getattr(inner, "physical", not hasattr(inner, "P")))
        layers = _wrappers(environment)
        limits = [layer._max_episode_steps for layer in layers if _kind(layer) == "TimeLimit"]
        self.max_steps: int | None = min(limits, default=None)
        self._changes = {_kind(layer) for layer in layers} - _OF_MAKE
        if _overrides(inner, "step"):
            self._changes.add("step")
        starts = () if _overrides(inner, "reset") else getattr(inner, "initial_state_distrib", ())
        self._listing = Listing.of(inner, starts)
        self._least_reward = 0.0
        self._goal_is_clear = False
        if self._listing and self._changes <= _WATCHING:
            _note_indistinct_endings(self._listing)

    def table(self) -> TableWorldSpec | None:
        """Return the world as a table, unless chance, a wrapper or a spectator has a part in it."""
        if not self._listing or self._changes or self._inner.render_mode == "human":
            return None
        return self._listing.table(self.states, self.actions)

    def odds(self, max_steps: int) -> Odds | None:
        """Return the chances of the moves, if they are listed and nothing alters them."""
        if not (self._listing and self._changes <= _WATCHING | _REWARDING):
            return None
        moves = self._listing.chances(self.states, self.actions)
        return Odds(self.actions, moves, self._listing.starts, max_steps)

    def plan(self) -> FloorPlan | None:
        """Return the map of Gymnasium's lake or cliff, unless something may alter its moves."""
        inner, kinds = self._inner, {cls.__name__ for cls in type(self._inner).__mro__}
        if "FrozenLakeEnv" in kinds:
            rows = [re.sub("[^SHG]", ".", b"".join(row).decode()) for row in inner.desc]
            moves = list(STEPS)
        elif "CliffWalkingEnv" in kinds:
            rows, moves = ["." * 12] * 3 + [f"S{'C' * 10}G"], ["up", "right", "down", "left"]
        else:
            return None
        cells = [(y, x) for y, row in enumerate(rows) for x in range(len(row))]
        fits = (len(cells), len(moves)) == (self.states, self.actions)
        unaltered = self._changes <= _WATCHING | _REWARDING
        return FloorPlan(rows, cells, moves) if fits and unaltered else None

    def begin(self, seed: int) -> Observation:
        with users_code("the environment's reset()"):
            state, _ = self._environment.reset(seed=seed)
            return self._numbered(state), 0

    def move(self, action: int) -> Observation:
        action += int(self._environment.action_space.start)
        with users_code(f"the environment's step({action})"):
            state, reward, ended, truncated, info = self._environment.step(action)
            reward, success = float(reward), info.get("is_success")
            place = CAPPED if ended or truncated else self._numbered(state)
            listed = self._listed_as_goal(state, reward) if ended else None
        scale = self._listing.scale if self._listing and self._changes <= _WATCHING else 1
        if not abs(reward) <= scale:
            raise LexibotError(
                f"the environment paid {reward:g}, and rewards run from -1 to 1;"
                " scale them with gymnasium.wrappers.TransformReward in a world file"
            )
        if ended:
            won = next(verdict for verdict in (success, listed, reward > 0) if verdict is not None)
            if won and listed and reward <= 0:
                return GOAL, ONE
            place = GOAL if won else LOST
            if success is None and listed is None:
                self._note_doubtful_ending(reward)
        self._least_reward = min(self._least_reward, reward)
        return place, round(reward / scale * ONE)

    def _numbered(self, state: Any) -> int:
        return observation(int(state - self._environment.observation_space.start), self.states)[0]

    def _listed_as_goal(self, state: Any, reward: float) -> bool | None:
        """Tell whether `P` counts this ending as the goal, whatever wrappers pay for it."""
        if not self._listing:
            return None
        if self._changes <= _WATCHING:
            return self._listing.is_goal(reward)
        same_moves = self._changes <= _WATCHING | _REWARDING
        state = state if same_moves else getattr(self._inner, "s", None)  # as in toy text
        if state is None:
            return None
        listed = self._listing.goal_at(int(state - self._inner.observation_space.start))
        # A wrapper that withholds the goal's reward may mean that more is needed, such as a key.
        return None if listed and not same_moves and self._listing.cheapest is None else listed

    def _note_doubtful_ending(self, reward: float) -> None:
        """Say once that an ending counts as lost, if it may be the goal of a world of costs."""
        if reward <= 0 and not self._goal_is_clear and 0 > self._least_reward <= reward:
            message = (
                f"a trial ended with a reward of {reward:g}, and so counts as lost; if it reached"
                ' the goal, let the environment pay more than 0 there, or set info["is_success"]'
            )
            warnings.warn(message, Notice, stacklevel=2)
            self._goal_is_clear = True
        self._goal_is_clear |= reward > 0


def _note_indistinct_endings(listing: Listing) -> None:
    states = sorted({entry.state for entry in listing.endings})
    if len(states) > 1 and all(listing.is_goal(entry.reward) for entry in listing.endings):
        message = (
            f"by its reward, each of the environment's {len(states)} endings counts as the goal;"
            " if some are holes, let them pay less than the goal, and at most 0"
        )
        warnings.warn(message, Notice, stacklevel=2)


def _size(space: Any, what: str) -> int:
    if not isinstance(space, require("gymnasium", "gym").spaces.Discrete):
        raise BadInput(
            f"the environment's {what} are a {type(space).__name__}, and robots need Discrete"
            " ones; wrap it in a world file"
        )
    return checked_size(int(space.n), what)


def _wrappers(environment: Any) -> list[Any]:
    if environment is environment.unwrapped:
        return []
    return [environment, *_wrappers(environment.env)]


def _kind(wrapper: object) -> str:
    """Return the name of the class that defines a wrapper's `step`."""
    return next(cls.__name__ for cls in type(wrapper).__mro__ if "step" in vars(cls))


def _overrides(environment: object, method: str) -> bool:
    """Tell whether a subclass redefines the method, so that the parent's lists may be untrue."""
    return sum(method in vars(cls) for cls in type(environment).__mro__) > 2  # one is Env's
