"""Makes a module of a rule's source, so that no file is needed where it runs."""

import ast
import sys
import threading
from operator import attrgetter
from types import ModuleType

from lexibot.rules.check.instrumentation import CHOICES
from lexibot.rules.sources import filename_of, wire_name
from lexicore.agent import Agent

_LOADING = threading.Lock()  # a cluster's worker starts several tasks at once


def load_source(source: str) -> type[Agent]:
    """Run the source, once a process. `lexicore.rules.find` then knows it by its wire name."""
    name = wire_name(source)
    with _LOADING:
        if name not in sys.modules:
            module = ModuleType(name)
            adapted = _Adapted(source)
            exec(compile(adapted.tree, filename_of(source), "exec"), vars(module))
            adapted.bind(module)
            sys.modules[name] = module
    rule: type[Agent] = sys.modules[name].Rule
    return rule


def _in_range(choice: int, lowest: int, count: int) -> int:
    if not lowest <= choice < count:
        raise IndexError("a choice is out of range")
    return choice


class _Adapted:
    """The source, fitted for the simulator without a change of meaning.

    numba knows neither `super().spoke(...)` nor `Parent.spoke(self, ...)`: both become calls of a
    global that holds the inherited function. And the compiled core trusts a rule's choices, so
    each is checked. The globals' names hold a dot, so that none is the rule's own.
    """

    def __init__(self, source: str) -> None:
        self.tree = ast.parse(source)
        self._inherited: set[str] = set()
        for owner in self.tree.body:
            if isinstance(owner, ast.ClassDef) and owner.bases:
                for method in owner.body:
                    if isinstance(method, ast.FunctionDef) and method.args.args:
                        self._adapt(ast.unparse(owner.bases[0]), method)
        ast.fix_missing_locations(self.tree)

    def _adapt(self, parent: str, method: ast.FunctionDef) -> None:
        agent = ast.Name(method.args.args[0].arg, ast.Load())
        for node in ast.walk(method):
            match node:
                case ast.Call(ast.Attribute(through, name)) if name != "__init__":
                    if ast.unparse(through) == "super()":
                        node.args.insert(0, agent)
                    if ast.unparse(through) in ("super()", parent):
                        self._inherited.add(f"{parent}.{name}")
                        node.func = ast.Name(f"{parent}.{name}", ast.Load())
                case ast.Return(ast.expr() as choice) if method.name in CHOICES:
                    lowest, counted = CHOICES[method.name]
                    limits = [ast.Constant(lowest), ast.Attribute(agent, counted, ast.Load())]
                    node.value = ast.Call(ast.Name(".in_range", ast.Load()), [choice, *limits], [])

    def bind(self, module: ModuleType) -> None:
        setattr(module, ".in_range", _in_range)
        for name in self._inherited:
            setattr(module, name, attrgetter(name)(module))
