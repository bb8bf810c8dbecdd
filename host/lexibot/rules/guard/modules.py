"""Runs a rule's source guarded, and gives it guarded versions of all that it imports.

Each guarded class of the core is a subclass of the real one, so `issubclass` tells the truth.
"""

import ast
import builtins
import importlib
import inspect
import re
import sys
from array import array
from collections.abc import Sequence
from functools import cache
from types import ModuleType
from typing import Any

from lexibot.rules.guard.blocks import BLOCKS
from lexibot.rules.guard.contracts import CONTRACTS, choices_of
from lexibot.rules.guard.holdings import CONSTANT, seal, set_attribute
from lexibot.rules.guard.rewriting import BuildingRewriter, LearningRewriter
from lexibot.rules.guard.syntax import learning_functions

_AGENTS = "|".join(
    ["lexicore.agent", *(contract.base.__module__ for contract in CONTRACTS.values())]
)
_REWRITTEN = re.compile(rf"{_AGENTS}|lexicore\.(one_to_one|temper|rules\.\w+\.\w+)")
IMPORTABLE = re.compile(
    rf"{_REWRITTEN.pattern}|array|lexicore(\.(boltzmann|fixed|generator|table|urns|rules(\.\w+)?))?"
)
_OF_THE_CORE = "guarded."  # begins the names of the core's rewritten modules


def run_guarded(source: str, filename: str, module: ModuleType, real: object = None) -> None:
    """Rewrite the source with guards, and run it to fill the module.

    Each class also inherits from its namesake in `real`, if that is given.
    """
    names = vars(module)
    names["__builtins__"] = {**vars(builtins), "__import__": _import}
    written, tree = ast.parse(source), ast.parse(source)
    learning = learning_functions(tree)

    def rewritten(statement: ast.stmt, parent: type) -> list[ast.stmt]:
        if not (isinstance(statement, ast.FunctionDef) and statement in learning):
            result = BuildingRewriter(names).visit(statement)
            return result if isinstance(result, list) else [result]
        BuildingRewriter(names).visit(statement.args)
        # The core's own choices are in range.
        choice = None if real else choices_of(parent).get(statement.name)
        LearningRewriter(names, statement, parent).rewrite(choice, written)
        return [statement]

    def run(code: ast.Module | ast.Expression, mode: str) -> Any:
        return eval(compile(ast.fix_missing_locations(code), filename, mode, optimize=0), names)

    _drop_annotations(tree)
    for statement in tree.body:  # one by one, since a class is rewritten to suit its parent
        if not isinstance(statement, ast.ClassDef):
            run(ast.Module(rewritten(statement, object), []), "exec")
            continue
        parent = run(ast.Expression(statement.bases[0]), "eval") if statement.bases else object
        statement.body = [s for inner in statement.body for s in rewritten(inner, parent)]
        if real:
            names[".real"] = getattr(real, statement.name)
            statement.bases.append(ast.Name(".real", ast.Load()))
        run(ast.Module([statement], []), "exec")
        names[statement.name].__setattr__ = set_attribute
    _seal_constants(module)


def is_the_users(function: object) -> bool:
    """Whether this function or class was written in a rule's file."""
    return not getattr(function, "__module__", "").startswith((_OF_THE_CORE, "lexi", "builtins"))


def core_ancestor(cls: type) -> type:
    """Return the nearest of the class's ancestors that a user did not write."""
    return next(ancestor for ancestor in cls.__mro__ if not is_the_users(ancestor))


def _drop_annotations(tree: ast.Module) -> None:
    """Remove the type annotations, since a board never evaluates them."""
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.AnnAssign):
            node.annotation = ast.Constant(None)


def _seal_constants(module: ModuleType) -> None:
    classes = [value for value in vars(module).values() if isinstance(value, type)]
    for owner in (module, *(ancestor for cls in classes for ancestor in cls.__mro__)):
        for value in vars(owner).values():
            if isinstance(value, array):
                seal(value, CONSTANT)


def _import(name: str, _globals: Any, _locals: Any, wanted: Sequence[str] | None, _: int) -> Any:
    module = _guarded(name)
    return module if wanted else _guarded(name.partition(".")[0])


@cache
def _guarded(name: str) -> ModuleType:
    """Return a core module as a rule sees it: with no function that would get past the guards."""
    real = importlib.import_module(name)
    if name == "array":
        return real
    module = ModuleType(_OF_THE_CORE + name)
    if _REWRITTEN.fullmatch(name):
        run_guarded(inspect.getsource(real), f"<{name}>", module, real)
        sys.modules[module.__name__] = module  # where numba's cache looks for it
        return module
    for key, value in vars(real).items():
        if isinstance(value, int) or key == "const" or key in BLOCKS:
            setattr(module, key, BLOCKS.get(key, value))

    def inner(key: str) -> ModuleType:
        if not (hasattr(real, "__path__") and IMPORTABLE.fullmatch(f"{name}.{key}")) or "__" in key:
            raise AttributeError(f"a rule cannot use {name}.{key}")
        return _guarded(f"{name}.{key}")

    vars(module)["__getattr__"] = inner
    return module
