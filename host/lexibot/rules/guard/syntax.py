"""Reads from a rule's text which names it uses, and which of its functions run while learning."""

import ast
from collections.abc import Iterable, Iterator

from lexibot.rules.guard.contracts import CONTRACTS

AGENT_METHODS = {name for contract in CONTRACTS.values() for name in dir(contract.base)}


def running(node: ast.AST) -> Iterator[ast.AST]:
    """Walk the tree, without what a board skips: annotations, and `if TYPE_CHECKING`."""
    yield node
    for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns") and not (for_types and field == "body"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from running(child)


def mentioned(nodes: Iterable[ast.AST]) -> set[str]:
    """The names and attributes that this code uses."""
    return {
        part.id if isinstance(part, ast.Name) else part.attr
        for node in nodes
        for part in running(node)
        if isinstance(part, ast.Name | ast.Attribute)
    }


def variables(node: ast.AST) -> set[str]:
    """The arguments in this code, and the names that it assigns."""
    names = {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
    return names | {n.arg for n in ast.walk(node) if isinstance(n, ast.arg)}


def statements(tree: ast.Module) -> list[ast.stmt]:
    """List the file's top-level statements, with each class replaced by those in its body."""
    return [s for top in tree.body for s in (top.body if isinstance(top, ast.ClassDef) else [top])]


def reached(tree: ast.Module, names: set[str]) -> list[ast.FunctionDef]:
    """Find the functions with these names, and all that they may call, except `__init__`."""
    found = [
        s
        for s in statements(tree)
        if isinstance(s, ast.FunctionDef) and s.name in names and s.name != "__init__"
    ]
    more = names | mentioned(found)
    return found if more == names else reached(tree, more)


def learning_functions(tree: ast.Module) -> list[ast.FunctionDef]:
    """Find all the functions and methods, except those that serve only to build the robot."""
    names, builders = set(), []
    for statement in statements(tree):
        match statement:
            case ast.FunctionDef(name) if name != "__init__":
                names.add(name)
            case ast.Assign(value=ast.Name() | ast.Attribute()):
                pass  # a second name for a function, which anything may then call
            case _:
                builders.append(statement)
    others = [s for s in statements(tree) if isinstance(s, ast.Assign) and s not in builders]
    building = {f.name for f in reached(tree, mentioned(builders))}
    return reached(tree, (names - building) | AGENT_METHODS | mentioned(others))


def unassigned(function: ast.FunctionDef) -> set[str]:
    """The variables that the function may read before it has assigned them."""
    found: set[str] = set()

    def read(node: ast.AST, sure: set[str]) -> None:
        names = (n for n in ast.walk(node) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load)
        found.update(name.id for name in names if name.id not in sure)

    def after(block: list[ast.stmt], sure: set[str]) -> set[str]:
        for statement in block:
            match statement:
                case ast.If(test, body, otherwise):
                    read(test, sure)
                    sure = after(body, sure) & after(otherwise, sure)
                case ast.While(test, body, otherwise) | ast.For(_, test, body, otherwise):
                    read(test, sure)
                    counter = isinstance(statement, ast.For) and variables(statement.target)
                    after(body, sure | (counter or set()))
                    after(otherwise, sure)
                case ast.Assign(targets):
                    read(statement, sure)
                    sure = sure.union(*map(variables, targets))
                case ast.AnnAssign(target, _, ast.expr()):
                    read(statement, sure)
                    sure = sure | variables(target)
                case ast.AugAssign(ast.Name(name)) if name not in sure:
                    read(statement, sure)
                    found.add(name)
                case _:
                    read(statement, sure)
        return sure

    after(function.body, variables(function.args))
    return found & variables(function)
