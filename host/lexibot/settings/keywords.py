"""The API's keywords, for editors. `python -m tools.keywords` writes this."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict, TypeVar

_Value = TypeVar("_Value")
Axis: TypeAlias = _Value | Sequence[_Value] | None  # in a sweep, several values make an axis
Text = str | PathLike[str]


class SettingKeywords(TypedDict, total=False):
    seed: int | None
    rule: Text | None
    mix: str | Mapping[Any, Any] | None
    parameters: Mapping[str, Any] | None
    signals: int | None
    priors: str | Sequence[float] | None
    noise: float | Text | None
    medium: Literal["physical", "relayed"] | None
    learning: Literal["off", "on"] | None
    start_from: Text | None
    robots: int | None
    meanings: int | str | Sequence[str] | None
    meaning_names: Text | Sequence[Text] | None
    world: Any | None
    max_rounds: int | None
    patience: int | None
    feedback: Literal["outcome", "pointing"] | None
    topology: Any | None
    range: float | None
    speed: float | None
    random_pairs: int | None
    newcomers: int | None
    replace_every: int | None
    committed: int | None
    rho: float | None
    delta: float | None
    beta: Literal[-1, 0] | None
    normalise: Literal["clip", "sum"] | None
    states: int | None
    actions: int | None
    trials: int | None
    max_steps: int | None
    alpha: float | None
    gamma: float | None
    sender_cooling: int | Literal["greedy"] | None
    receiver_cooling: int | Literal["greedy"] | None
    then_greedy: bool | None


class AxisKeywords(TypedDict, total=False):
    seed: Axis[int]
    rule: Axis[Text]
    mix: Axis[str | Mapping[Any, Any]]
    parameters: Axis[Mapping[str, Any]]
    signals: Axis[int]
    priors: Axis[str | Sequence[float]]
    noise: Axis[float | Text]
    medium: Axis[Literal["physical", "relayed"]]
    learning: Axis[Literal["off", "on"]]
    start_from: Axis[Text]
    robots: Axis[int]
    meanings: Axis[int | str | Sequence[str]]
    meaning_names: Axis[Text | Sequence[Text]]
    world: Axis[Any]
    max_rounds: Axis[int]
    patience: Axis[int]
    feedback: Axis[Literal["outcome", "pointing"]]
    topology: Axis[Any]
    range: Axis[float]
    speed: Axis[float]
    random_pairs: Axis[int]
    newcomers: Axis[int]
    replace_every: Axis[int]
    committed: Axis[int]
    rho: Axis[float]
    delta: Axis[float]
    beta: Axis[Literal[-1, 0]]
    normalise: Axis[Literal["clip", "sum"]]
    states: Axis[int]
    actions: Axis[int]
    trials: Axis[int]
    max_steps: Axis[int]
    alpha: Axis[float]
    gamma: Axis[float]
    sender_cooling: Axis[int | Literal["greedy"]]
    receiver_cooling: Axis[int | Literal["greedy"]]
    then_greedy: Axis[bool]


class WhereKeywords(TypedDict, total=False):
    on: Literal["boards", "micropython", "radio", "virtual"] | None
    port: Text | Sequence[Text] | None
    robot: Text | Sequence[Text] | None
    program: Text | Sequence[Text] | Text | None
    wait: float | None
    link: Literal["gateway", "serial", "udp"] | None
    team: Text | None
    address: Text | Sequence[Text] | None
    gateway: Text | None


class RunKeywords(SettingKeywords, WhereKeywords, total=False):
    pass


class SweepKeywords(AxisKeywords, WhereKeywords, total=False):
    pass
