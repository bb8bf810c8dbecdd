"""The checks that need only a rule's text. They pass before any of it is run."""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator

from lexibot.rules.errors import Flaw
from lexicore.learner import Learner
from lexicore.player import Player

_MODULES = re.compile(
    r"array|lexicore(\.(boltzmann|fixed|generator|learner|player|table|urns|rules\.\w+(\.\w+)?))?"
)
_WHILE_LEARNING = {"abs", "bool", "int", "len", "max", "min", "range", "super"}
_WHILE_LEARNING |= {"IndexError", "ValueError"}
_ALLOCATING = {"all", "any", "bytes", "divmod", "enumerate", "list", "reversed", "sorted", "sum"}
_ALLOCATING |= {"tuple", "zip"}

_FLOAT = "uses a float; use integers, with // to divide and 32768 for 1.0"
_OUTSIDE = "keeps state outside the robot; use an integer or an array made in __init__"
_UNORDERED = "uses a dict or a set, whose order differs on a board; use an array"
_NEVER: dict[type[ast.AST], str] = {
    ast.Global: _OUTSIDE,
    ast.Nonlocal: _OUTSIDE,
    **dict.fromkeys((ast.Dict, ast.DictComp, ast.Set, ast.SetComp), _UNORDERED),
    **dict.fromkeys(
        (ast.AsyncFunctionDef, ast.Delete, ast.Match, ast.Try, ast.With, ast.Yield, ast.YieldFrom),
        "uses a statement that boards and the simulator do not share; use if, for and while",
    ),
}
_MAKES: dict[type[ast.AST], str] = {
    ast.List: "a list",
    ast.ListComp: "a list",
    ast.GeneratorExp: "a generator",
    ast.Slice: "a slice",
    ast.Starred: "a tuple",
    ast.JoinedStr: "a string",
    ast.Lambda: "a function",
    ast.FunctionDef: "a function",
    ast.ClassDef: "a class",
}


def check_syntax(tree: ast.Module) -> None:
    """Raise the first flaw in the file."""
    nodes = list(_running(tree))
    own = {name for node in nodes if (name := _defined(node))}
    foreign = set(vars(builtins)) - own
    found = [(node, _anywhere(node, foreign)) for node in nodes]
    known = own | foreign
    names = (node for node in nodes if isinstance(node, ast.Name))
    found += [(name, f"{name.id} is not defined") for name in names if name.id not in known]
    for function in _learning_functions(tree):
        found += _while_learning(function, foreign)
    flaws = [(getattr(node, "lineno", 1), problem) for node, problem in found if problem]
    if flaws:
        line, problem = min(flaws, key=lambda flaw: flaw[0])
        raise Flaw(problem, line)


def mentioned(nodes: Iterable[ast.AST]) -> set[str]:
    """The names and attributes that this code uses."""
    return {
        part.id if isinstance(part, ast.Name) else part.attr
        for node in nodes
        for part in _running(node)
        if isinstance(part, ast.Name | ast.Attribute)
    }


def _running(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, without what a board skips: annotations, and `if TYPE_CHECKING`."""
    yield node
    for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns") and not (for_types and field == "body"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from _running(child)


def _defined(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name):
            return name
        case ast.ClassDef(name):
            return name
        case ast.alias(name, other):
            return other or name.partition(".")[0]
    return None


def _anywhere(node: ast.AST, foreign: set[str]) -> str | None:
    match node:
        case ast.Constant(float()) | ast.BinOp(op=ast.Div()) | ast.AugAssign(op=ast.Div()):
            return _FLOAT
        case ast.Name("float" | "round" as name) if name in foreign:
            return _FLOAT
        case ast.Name(name) if name in foreign - _WHILE_LEARNING - _ALLOCATING:
            return f"uses {name}, which a rule cannot use on a board and in the simulator"
        case ast.alias("*"):
            return "imports *, which the checks cannot follow; name what it needs"
        case ast.Import(names):
            return next(filter(None, (_importing(alias.name) for alias in names)), None)
        case ast.ImportFrom(module, _, level):
            return _importing("." * level + (module or ""))
        case ast.FunctionDef(decorator_list=[_, *_]) | ast.ClassDef(decorator_list=[_, *_]):
            return "has a decorator, which the simulator cannot compile; use a plain method"
        case ast.ClassDef(bases=[_, _, *_]):
            return "has several parents, which a board searches in another order; keep one"
        case ast.Attribute(attr=name) | ast.FunctionDef(name) if re.match("__(?!init__)", name):
            return f"uses {name}; a board treats names that start with __ differently"
    return _NEVER.get(type(node))


def _importing(module: str) -> str | None:
    if _MODULES.fullmatch(module):
        return None
    advice = {
        "random": "draw from self.generator, so that a seed names one run",
        "math": "it works in floats",
        "micropython": "const is in lexicore",
        "typing": "import it under `if TYPE_CHECKING:`, with TYPE_CHECKING from lexicore",
    }.get(module, "a rule is one file, and imports only array and lexicore's building blocks")
    return f"imports {module}, which would not run alike on a board and the host; {advice}"


def _learning_functions(tree: ast.Module) -> list[ast.FunctionDef]:
    """All functions and methods but those that serve only to build the robot."""
    statements = [
        statement
        for node in tree.body
        for statement in (node.body if isinstance(node, ast.ClassDef) else [node])
    ]
    functions = [s for s in statements if isinstance(s, ast.FunctionDef) and s.name != "__init__"]

    def reached(names: set[str]) -> set[str]:
        more = names | mentioned(f for f in functions if f.name in names)
        return names if more == names else reached(more)

    building = reached(mentioned(s for s in statements if s not in functions))
    hooks = {*dir(Player), *dir(Learner)}
    learning = reached({f.name for f in functions if f.name in hooks or f.name not in building})
    return [function for function in functions if function.name in learning]


def _while_learning(
    function: ast.FunctionDef, foreign: set[str]
) -> Iterator[tuple[ast.AST, str | None]]:
    free: set[ast.AST] = set()  # forms that MicroPython's compiler turns into no object
    if function.args.vararg or function.args.kwarg:
        yield function, _allocates("a tuple of arguments")
    for node in (node for statement in function.body for node in _running(statement)):
        match node:
            case ast.For(ast.Name(), ast.Call(ast.Name("range"), arguments) as numbers):
                free.add(numbers.func)
                if len(arguments) == 3 and not _is_literal(arguments[2]):
                    yield node, "allocates a range while learning; write its step as a number"
            case ast.For(iter=ast.Name() | ast.Attribute()):
                yield node, "would not compile in the simulator; write `for i in range(len(...))`"
            case ast.Assign([ast.Tuple(targets) as left], ast.Tuple() as right):
                free |= {left, right} if len(targets) in (2, 3) else set()
            case ast.Tuple(ctx=ast.Load()) if node not in free and not _is_literal(node):
                yield node, _allocates("a tuple")
            case ast.Name("range") if node not in free and "range" in foreign:
                yield node, _allocates("a range")
            case ast.Name(name) if name in foreign & _ALLOCATING:
                yield node, f"allocates while learning, in {name}; write a loop over range(...)"
            case ast.Import() | ast.ImportFrom():
                yield node, "imports while learning; move the import to the top of the file"
            case _ if type(node) in _MAKES:
                yield node, _allocates(_MAKES[type(node)])


def _allocates(what: str) -> str:
    return f"allocates {what} while learning; make arrays in __init__, and reuse them"


def _is_literal(node: ast.AST) -> bool:
    return not mentioned([node])
