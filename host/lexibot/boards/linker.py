"""Joins a script and the modules that it imports into one module."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any

from lexibot.errors import BadInput

# What each name of a module stands for: a constant, a name of the joined module, or a module's key
Symbols = dict[str, ast.expr | str]


def linked(script: str, sources: Mapping[str, bytes]) -> ast.Module:
    """The script, after the modules of `sources` that it needs. Other imports stay imports.

    Constants take the place of their names, and other global names are made unique.
    """
    linker = Linker(sources)
    linker.add(script)
    return linker.program()


def module_of(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


class Linker:
    """Gathers modules, each after those that it imports."""

    def __init__(self, sources: Mapping[str, bytes]) -> None:
        self.sources = {module_of(path): source for path, source in sources.items()}
        self.modules: dict[str, Symbols] = {}
        self.body: list[ast.stmt] = []
        self.count = 0

    def program(self) -> ast.Module:
        return ast.fix_missing_locations(ast.Module(self.body, []))

    def unique(self, name: str, number: int) -> str:
        """What to call a global name of the module with this number."""
        return f"{name}_{number}"

    def late_import(self, statement: ast.ImportFrom) -> ast.stmt | list[ast.stmt]:
        """What takes the place of an import that is not at the top of its module."""
        raise BadInput(f"on a micro:bit, import {statement.module} at the top of the file")

    def add(self, source: str | bytes) -> Symbols:
        self.count += 1
        number = self.count
        symbols: Symbols = {}
        statements = [s for s in _running(ast.parse(source).body) if not self.absorbs(s, symbols)]
        own = {name: self.unique(name, number) for name in sorted(bound_names(statements))}
        symbols |= {name: ast.Name(own[name], ast.Load()) for name in own}
        for statement in statements:
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                statement.name = own[statement.name]
            self.body.append(_Resolver(self, symbols).visit(statement))
        return symbols

    def absorbs(self, statement: ast.stmt, symbols: Symbols) -> bool:
        """Note an import or a constant in `symbols`; tell whether the statement can go."""
        match statement:
            case ast.ImportFrom(str(module), aliases) if module in self.sources:
                for alias in aliases:
                    symbols[alias.asname or alias.name] = self.member(module, alias.name)
            case ast.ImportFrom(package, [alias]) if f"{package}.{alias.name}" in self.sources:
                symbols[alias.asname or alias.name] = f"{package}.{alias.name}"
            case ast.Import([ast.alias(module, nickname)]) if module in self.sources:
                package = module.partition(".")[0]
                symbols[nickname or package] = module if nickname else package
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("const"), [value])):
                symbols[name] = _Resolver(self, symbols).visit(value)
            case _:
                return False
        return True

    def symbols_of(self, module: str) -> Symbols:
        if module not in self.modules:
            self.modules[module] = self.add(self.sources[module])
        return self.modules[module]

    def member(self, module: str, name: str) -> ast.expr | str:
        inner = f"{module}.{name}"
        return inner if inner in self.sources else self.symbols_of(module)[name]


class _Resolver(ast.NodeTransformer):
    """Writes what a module's global names stand for."""

    def __init__(self, linker: Linker, symbols: Symbols) -> None:
        self.linker = linker
        self.symbols = symbols

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.Name() | ast.Attribute() if isinstance(found := self.meaning(node), ast.expr):
                return ast.Name(found.id, node.ctx) if type(found) is ast.Name else deepcopy(found)
            case ast.FunctionDef() | ast.Lambda():
                body = node.body if isinstance(node.body, list) else [node.body]
                self.generic_visit(node.args)  # the defaults belong to the outer scope
                return self.without(bound_names([node.args, *body])).generic_visit(node)
            case ast.ClassDef():
                node.bases = [self.visit(base) for base in node.bases]
                node.body = [self.member_of_class(statement) for statement in node.body]
                return node
            case ast.arg():  # viper knows its types by their names
                return node
            case ast.ImportFrom(module) if module in self.linker.sources:
                return self.linker.late_import(node)
        return self.generic_visit(node)

    def member_of_class(self, statement: ast.stmt) -> ast.stmt:
        """A name that a class assigns to is its own, whatever the module means by it."""
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            statement.value = statement.value and self.visit(statement.value)
        else:
            self.visit(statement)
        return statement

    def meaning(self, node: ast.expr) -> ast.expr | str | None:
        match node:
            case ast.Name(name):
                return self.symbols.get(name)
            case ast.Attribute(owner, name) if isinstance(module := self.meaning(owner), str):
                return self.linker.member(module, name)
        return None

    def without(self, names: set[str]) -> "_Resolver":
        return _Resolver(self.linker, {k: v for k, v in self.symbols.items() if k not in names})


def _running(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """A module's statements without those for type checkers, and with an import for each module."""
    for statement in statements:
        match statement:
            case ast.If(ast.Name("TYPE_CHECKING") | ast.Constant(False), _, otherwise):
                yield from otherwise
            case ast.Import(aliases):
                yield from (ast.Import([alias]) for alias in aliases)
            case ast.ImportFrom("lexiboard" | "lexicore" as package, aliases):
                yield from (ast.ImportFrom(package, [alias], 0) for alias in aliases)
            case _:
                yield statement


def bound_names(nodes: Sequence[ast.AST]) -> set[str]:
    """The names that these nodes of one scope define, other than by importing them."""
    names = set()
    for node in nodes:
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.arg(name):
                names.add(name)
            case ast.Name(name, ast.Store()):
                names.add(name)
            case ast.Lambda() | ast.comprehension():
                pass
            case _:
                names |= bound_names(list(ast.iter_child_nodes(node)))
    return names
