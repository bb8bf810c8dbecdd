"""The checks that need a rule's classes and constants, but no robot."""

import ast
import difflib
import sys
from array import array
from collections.abc import Iterator
from inspect import isfunction, ismodule, signature
from typing import Any

from lexibot.rules.errors import Flaw
from lexibot.rules.guard.blocks import BLOCKS
from lexibot.rules.guard.contracts import CONTRACTS, choices_of
from lexibot.rules.guard.holdings import OUTSIDE
from lexibot.rules.guard.modules import core_ancestor
from lexibot.rules.guard.syntax import (
    learning_functions,
    mentioned,
    running,
    statements,
    variables,
)

# What the core's classes and the guards declare, and a rule may not
_RESERVED = {"GAME", "GUARDED", "SCORES_ITSELF", "SCRATCH", "UNSAVED", "VARYING", "core_arrays"}


def check_class(rule: Any, tree: ast.Module) -> None:
    """Raise the first flaw in the rule's class, or in its use of the file's constants."""
    for name in ("PARAMETERS", "FIXED"):
        if not isinstance(getattr(rule, name), tuple):
            raise Flaw(f'{name} must be a tuple of names, such as ("rate",)', about=name)
    if not isinstance(rule.VERSION, int):
        raise Flaw("VERSION must be a whole number", about="VERSION")
    names = vars(sys.modules[rule.__module__])
    classes = [s for s in tree.body if isinstance(s, ast.ClassDef)]
    for definition in classes:
        _check_members(names[definition.name], definition, mentioned([tree]))
    members = {
        name: getattr(cls, name)
        for cls in (*BLOCKS.values(), *(names[definition.name] for definition in classes))
        for name in dir(cls)
    }
    stored = {n.attr for n in ast.walk(tree) if isinstance(n, ast.Attribute) and _is_stored(n)}
    members = {name: members[name] for name in members.keys() - stored}
    shape = CONTRACTS[rule.GAME].shape
    for name in set(shape) & set(rule.PARAMETERS):
        raise Flaw(f"{name} is fixed, and cannot be a parameter", about="PARAMETERS")
    unfixed = set(shape) - set(rule.FIXED)  # a guard sees to the others
    for function in learning_functions(tree):
        for part in running(function):
            if isinstance(part, ast.Attribute) and _is_stored(part) and part.attr in unfixed:
                raise Flaw(f"replaces {part.attr}, which is fixed", part.lineno)
        own = variables(function)
        constants = {name: names[name] for name in names.keys() - own}
        for node, problem in _misuses(function, constants, members):
            raise Flaw(problem, node.lineno)


def _check_members(cls: type, definition: ast.ClassDef, used: set[str]) -> None:
    core = core_ancestor(cls)
    choices = choices_of(cls)
    for member in statements(ast.Module([definition], [])):
        defined = isinstance(member, ast.FunctionDef)
        for name in [member.name] if isinstance(member, ast.FunctionDef) else variables(member):
            inherited = getattr(core, name, None)
            if name in choices and not defined:
                raise Flaw(f"{name} must be written with def, to be checked", member.lineno)
            overrides = name != "__init__" and inherited is not None
            if name in _RESERVED or (overrides and _is_final(core, name)):
                raise Flaw(f"{name} is the core's own, and is no hook; rename it", member.lineno)
            if choices and defined:
                _check_method(cls, name, inherited, used)


def _is_final(core: type, name: str) -> bool:
    """Whether the core relies on this member, unchecked: a block's, or a game's that answers."""
    if core in BLOCKS.values():
        return True
    if name in choices_of(core):
        return False
    bases = [cls for cls in core.__mro__ if "GAME" in vars(cls) and name in vars(cls)]
    return any(getattr(vars(c)[name], "__annotations__", {}).get("return") is int for c in bases)


def _check_method(cls: type, name: str, inherited: Any, used: set[str]) -> None:
    known = dir(cls.__mro__[1])
    if name not in known and name not in used:
        (nearest,) = difflib.get_close_matches(name, known, 1, cutoff=0)
        raise Flaw(f"nothing calls {name}; the nearest hook is {nearest}", about=name)
    if isfunction(inherited) and (name != "__init__" or cls.__name__ == "Rule"):
        arguments = list(signature(inherited).parameters)
        try:
            signature(getattr(cls, name)).bind(*arguments)
        except TypeError:
            raise Flaw(f"{name} must take ({', '.join(arguments)})", about=name) from None


def _misuses(
    function: ast.FunctionDef, constants: dict[str, Any], members: dict[str, Any]
) -> Iterator[tuple[ast.expr, str]]:
    """Find uses of the file's constants and classes' members that allocate or share state."""
    nodes = [node for statement in function.body for node in running(statement)]
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name(name), _, ast.Store()) if name in constants:
                yield node, f"{OUTSIDE}: all robots would share this"
            case ast.Name(name) if node in called and isinstance(constants.get(name), type):
                yield node, f"allocates a new {name} while learning; use __init__"
            case ast.Name(name) if not _is_constant(constants.get(name)):
                advice = "a constant table must be a tuple, or an array in the class's body"
                yield node, f"{OUTSIDE}; {advice}"
            case ast.Attribute(attr=name) if isfunction(members.get(name)) and node not in called:
                yield node, "allocates while learning, by taking a method as a value; call it"
            case ast.Attribute(attr=name):
                if not (_is_constant(members.get(name)) or isinstance(members[name], array)):
                    yield node, f"{OUTSIDE}: all robots would share this object"


def _is_stored(node: ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Store)


def _is_constant(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return value is None or isinstance(value, int | str) or callable(value) or ismodule(value)
