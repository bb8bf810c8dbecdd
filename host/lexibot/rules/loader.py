"""Makes a guarded class of a rule's source, so that no file is needed where it runs."""

import inspect
import sys
import threading
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Any

from lexibot.rules.errors import BadRule, Flaw, blamed
from lexibot.rules.guard.contracts import CONTRACTS, choices_of
from lexibot.rules.guard.holdings import seal, seal_robot
from lexibot.rules.guard.modules import core_ancestor, is_the_users, run_guarded
from lexibot.rules.sources import filename_of, wire_name
from lexicore.agent import Agent

_LOADING = threading.Lock()  # a cluster's worker starts several tasks at once
_paths: dict[str, str | Path] = {}  # by source


def load_source(source: str, path: str | Path | None = None) -> type[Agent]:
    """Return the source's rule, and run the source if this process has not yet done so.

    `lexicore.rules.find` then knows the rule by its wire name.
    Whatever fails in the rule raises BadRule, which names the line and the last `path` given.
    """
    name = wire_name(source)
    with _LOADING:
        _paths[source] = path or _paths.get(source, "the rule")
        if name not in sys.modules:
            sys.modules[name] = _blaming(source, _module_of)(source)
    rule: type[Agent] = sys.modules[name].Rule
    return rule


def _module_of(source: str) -> ModuleType:
    module = ModuleType(wire_name(source))
    run_guarded(source, filename_of(source), module)
    rule: Any = getattr(module, "Rule", None)
    if not (isinstance(rule, type) and is_the_users(rule) and choices_of(rule)):
        raise Flaw("it needs a class named Rule: of Player for lexicon, of Learner for oneway")
    _finish(rule, source)
    return module


def _finish(rule: Any, source: str) -> None:
    """Have each robot sealed once it is built, and each failure blamed on its line."""
    contract = CONTRACTS[rule.GAME]
    scoring = [getattr(rule, name) for name, choice in contract.choices.items() if choice.scoring]
    rule.GUARDED = True
    rule.SCORES_ITSELF = any(map(is_the_users, scoring))
    rule.SCRATCH = contract.orders
    initialise = rule.__init__

    @wraps(initialise)
    def build(robot: Any, rows: int, columns: int) -> None:
        initialise(robot, rows, columns)
        if not hasattr(robot, "table"):
            raise Flaw("__init__ must first call super().__init__(...)", about="__init__")
        seal_robot(robot)
        shape = dict(zip(contract.shape, (rows, columns), strict=True))
        kept = {name: getattr(robot, name) == size for name, size in shape.items()}
        kept["table"] = (robot.table.rows, robot.table.columns) == (rows, columns)
        for name in contract.orders:
            kept[name] = list(getattr(robot, name)) == list(range(rows))
            seal(getattr(robot, name), (0, rows - 1))
        for name in (name for name in kept if not kept[name]):
            raise Flaw(f"{name} is the core's own, and cannot be replaced", about=name)

    rule.__init__ = build
    for name, _ in inspect.getmembers(core_ancestor(rule), inspect.isfunction):
        if name != "__setattr__":
            setattr(rule, name, _blaming(source, getattr(rule, name)))


def _blaming(source: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def blaming(*arguments: Any, **named: Any) -> Any:
        try:
            return function(*arguments, **named)
        except BadRule:
            raise
        except Exception as error:
            raise blamed(_paths[source], source, error) from None

    return blaming
