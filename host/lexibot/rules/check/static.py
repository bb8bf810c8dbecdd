"""The checks that need only a rule's text. They pass before any of it is run."""

import ast
import builtins
import re
from array import array
from collections.abc import Iterator

from lexibot.rules.errors import Flaw
from lexibot.rules.guard.holdings import LARGEST
from lexibot.rules.guard.modules import IMPORTABLE
from lexibot.rules.guard.syntax import learning_functions, mentioned, running, statements

_WHILE_LEARNING = {"abs", "bool", "int", "len", "max", "min", "range", "super"}
_WHILE_LEARNING |= {"IndexError", "ValueError"}
_ALLOCATING = {"all", "any", "bytes", "divmod", "enumerate", "list", "reversed", "sorted", "sum"}
_ALLOCATING |= {"tuple", "zip"}

# A board's other built-ins take no keywords, and its sort by a key is not stable.
_KEYWORDS = {("enumerate", "start"), ("sort", "reverse"), ("sorted", "reverse")}
_RESIZING = {name for name in dir(list) if "__" not in name} - {"count", "index"}
_NOT_ON_BOARDS = {*dir(int), *dir(array)} - {*dir(list)}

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


def check_text(tree: ast.Module) -> None:
    """Raise the first flaw that the file's text shows."""
    nodes = list(running(tree))
    own = {name for node in nodes if (name := _defined(node))}
    foreign = set(vars(builtins)) - own
    found = [(node, _anywhere(node, foreign)) for node in nodes]
    known = own | foreign
    names = (node for node in nodes if isinstance(node, ast.Name))
    found += [(name, f"{name.id} is not defined") for name in names if name.id not in known]
    found += [*_misplaced(tree), *_large_numbers(nodes)]
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own |= {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    found += [
        (node, f"would not run on a board, which has no {node.attr}")
        for node in attributes
        if node.attr in _NOT_ON_BOARDS - own
    ]
    for function in learning_functions(tree):
        found += _while_learning(function, foreign, own)
    flaws = [(getattr(node, "lineno", 1), problem) for node, problem in found if problem]
    if flaws:
        line, problem = min(flaws, key=lambda flaw: flaw[0])
        raise Flaw(problem, line)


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
    """Say what is wrong with a node wherever it stands; None if nothing is."""
    match node:
        case ast.Constant(float()) | ast.BinOp(op=ast.Div()) | ast.AugAssign(op=ast.Div()):
            return _FLOAT
        case ast.Name("float" | "round" as name) if name in foreign:
            return _FLOAT
        case ast.Name(name) if name in foreign - _WHILE_LEARNING - _ALLOCATING:
            return f"uses {name}, which a rule cannot use on a board and in the simulator"
        case ast.Compare(_, operators, sides) if any(map(_is_identity, operators, sides)):
            return "compares with `is`, which tells 1 from True in some places only; use =="
        case ast.Call(ast.Name(name) | ast.Attribute(attr="sort" as name), _, keywords) if (
            name in foreign - {"max", "min"} or name == "sort"
        ):
            odd = [word.arg for word in keywords if (name, word.arg) not in _KEYWORDS]
            return f"gives {name} its {odd[0]} by name, which differs on a board" if odd else None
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
    if IMPORTABLE.fullmatch(module):
        return None
    advice = {
        "random": "draw from self.generator, so that a seed names one run",
        "math": "it works in floats",
        "micropython": "const is in lexicore",
        "typing": "import it under `if TYPE_CHECKING:`, with TYPE_CHECKING from lexicore",
    }.get(module, "a rule is one file, and imports only array and lexicore's building blocks")
    return f"imports {module}, which would not run alike on a board and the host; {advice}"


def _misplaced(tree: ast.Module) -> Iterator[tuple[ast.AST, str]]:
    """Find the functions and classes that stand where the guards would miss them."""
    problem = "hides a function or a class from the checks; define it at the top, with def or class"
    for statement in statements(tree):
        if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Lambda):
            yield statement, problem
        for node in running(statement):
            hidden = not isinstance(statement, ast.FunctionDef) and type(node) is ast.FunctionDef
            if hidden or isinstance(node, ast.ClassDef):
                yield node, problem


def _large_numbers(nodes: list[ast.AST]) -> Iterator[tuple[ast.AST, str]]:
    negated = {n.operand for n in nodes if isinstance(n, ast.UnaryOp) and type(n.op) is ast.USub}
    for node in nodes:
        match node:
            case ast.Constant(int(value)) if value > LARGEST + (node in negated):
                yield node, f"overflows 31 bits with a number beyond ±{LARGEST:,}"


def _while_learning(
    function: ast.FunctionDef, foreign: set[str], own: set[str]
) -> Iterator[tuple[ast.AST, str | None]]:
    """Find what a function may not do while the robot learns, which is chiefly to allocate."""
    free: set[ast.AST] = set()  # forms that MicroPython's compiler turns into no object
    if function.args.vararg or function.args.kwarg:
        yield function, _allocates("a tuple of arguments")
    for node in (node for statement in function.body for node in running(statement)):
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
            case ast.Attribute(attr=name) if name in _RESIZING - own:
                yield node, f"allocates while learning, in {name}; sizes are fixed"
            case ast.For(target) if not all(type(t) is ast.Name for t in _parts(target)):
                yield node, "counts a loop in an attribute or an item; use a plain variable"
            case ast.Constant(bytes()):
                yield node, "would not compile in the simulator; use a tuple of integers"
            case ast.Import() | ast.ImportFrom():
                yield node, "imports while learning; move the import to the top of the file"
            case _ if type(node) in _MAKES:
                yield node, _allocates(_MAKES[type(node)])


def _parts(target: ast.expr) -> list[ast.expr]:
    return target.elts if isinstance(target, ast.Tuple) else [target]


def _is_identity(operator: ast.cmpop, side: ast.expr) -> bool:
    return isinstance(operator, ast.Is | ast.IsNot) and ast.unparse(side) != "None"


def _allocates(what: str) -> str:
    return f"allocates {what} while learning; make arrays in __init__, and reuse them"


def _is_literal(node: ast.AST) -> bool:
    return not mentioned([node])
