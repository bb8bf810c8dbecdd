"""Makes a whole program small, in ways that a minifier of single modules may not."""

import ast
import itertools
import keyword
import string
from collections import Counter
from collections.abc import Container, Iterator
from typing import TypeVar

import python_minifier

from lexibot.boards.linker import bound_names
from lexibot.boards.renaming import BUILT_IN
from lexicore.games.roles import Stepper, Talker

_Node = TypeVar("_Node", bound=ast.AST)
_WORTH_A_NAME = 7  # bytes saved; each name also costs the board some heap


def shrunk(program: ast.Module) -> str:
    """The program's source, without what it never mentions, and with short names."""
    _WithoutNotes().visit(program)
    _drop_other_games(program)
    _drop_overridden(program)
    while _drop_unmentioned(program):
        pass
    _drop_repeated_imports(program)
    _rename_attributes(program)
    _free_arguments(program)
    _name_common_numbers(program)
    return python_minifier.minify(ast.unparse(program), rename_globals=True)


class _WithoutNotes(ast.NodeTransformer):
    """Drops docstrings and annotations, whose words would count as mentions."""

    def visit(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                return ast.Pass()
            case ast.AnnAssign(target, _, ast.expr() as value):
                node = ast.copy_location(ast.Assign([target], value), node)
            case ast.FunctionDef():
                node.returns = None
            case ast.arg():
                node.annotation = None
        return self.generic_visit(node)


def _drop_other_games(program: ast.Module) -> None:
    """Remove the answers to requests that only the robot of another game could serve."""
    defined = {method.name for method in _all(program, ast.FunctionDef)}
    absent = {*vars(Talker), *vars(Stepper)} - defined - BUILT_IN
    for method in _all(program, ast.FunctionDef):
        if method.name == "serve":
            method.body = [
                statement
                for statement in method.body
                if absent.isdisjoint(use.attr for use in _all(statement, ast.Attribute))
            ]


def _drop_overridden(program: ast.Module) -> None:
    """Remove the methods that a class's only heir replaces, where the class has no other use."""
    mentions = Counter(name.id for name in _all(program, ast.Name))
    inherited = {use.attr for use in _all(program, ast.Attribute) if "super" in ast.dump(use.value)}
    replaced: dict[str, set[str]] = {}
    for owner in reversed(_all(program, ast.ClassDef)):
        gone = replaced.get(owner.name, set()) - inherited if mentions[owner.name] == 1 else set()
        methods = {member.name for member in owner.body if isinstance(member, ast.FunctionDef)}
        replaced |= dict.fromkeys(map(ast.unparse, owner.bases), gone | methods)
        owner.body = [m for m in owner.body if getattr(m, "name", "") not in gone] or [ast.Pass()]


def _drop_unmentioned(program: ast.Module) -> bool:
    """Remove the definitions that nothing names; tell whether there were any."""
    names = {n.id for n in _all(program, ast.Name) if not isinstance(n.ctx, ast.Store)}
    attributes = {node.attr for node in _all(program, ast.Attribute)} | _texts(program)
    attributes |= {n.id for n in _names_in_classes(program) if not isinstance(n.ctx, ast.Store)}
    dropped = False
    scopes: list[ast.Module | ast.ClassDef] = [program, *_all(program, ast.ClassDef)]
    for scope in scopes:
        mentioned = names if scope is program else attributes
        for place, statement in enumerate(scope.body):
            defines = isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Assign)
            defined = bound_names([statement]) if defines else set()
            if defined and not any(name in mentioned or name[:2] == "__" for name in defined):
                scope.body[place] = ast.Pass()
                dropped = True
    return dropped


def _drop_repeated_imports(program: ast.Module) -> None:
    first: dict[object, ast.stmt] = {}
    for statement in program.body:
        imports = isinstance(statement, ast.Import | ast.ImportFrom)
        first.setdefault(ast.dump(statement) if imports else statement, statement)
    program.body = list(first.values())


def _rename_attributes(program: ast.Module) -> None:
    imported = {alias.asname or alias.name for alias in _all(program, ast.alias)}
    uses = _all(program, ast.Attribute)
    methods = [member for member in _members(program) if isinstance(member, ast.FunctionDef)]
    stored = {use.attr for use in uses if isinstance(use.ctx, ast.Store)}

    listed = _listed_as_fixed(program)
    kept = BUILT_IN | _texts(program, but=listed) | set(keyword.kwlist)
    kept |= {use.attr for use in uses if ast.unparse(use.value) in imported}
    kept |= {name.id for name in _names_in_classes(program)}
    kept |= {use.attr for use in uses} - stored - {method.name for method in methods}
    kept |= {method.name for method in methods if method.name[:2] == "__"}

    new = _prefixes(stored, kept)
    taken = kept | set(new.values())
    by_use = [name for name, _ in Counter(use.attr for use in uses).most_common()]
    called = [name for name in by_use if name not in kept and name not in stored]
    new |= zip(called, (name for name in _short_names() if name not in taken), strict=False)
    for use in uses:
        use.attr = new.get(use.attr, use.attr)
    for method in methods:
        method.name = new.get(method.name, method.name)
    for text in listed:
        text.value = new.get(str(text.value), text.value)


def _listed_as_fixed(program: ast.Module) -> list[ast.Constant]:
    """The strings in each class's FIXED, which name its attributes and are renamed with them."""
    lists = [m for m in _members(program) if bound_names([m]) == {"FIXED"}]
    return [text for member in lists for text in _all(member, ast.Constant)]


def _prefixes(names: set[str], kept: set[str]) -> dict[str, str]:
    """Short forms that sort as the names do, since that order lays out an agent's state."""
    short = {}
    previous = ""
    for name in sorted(names):
        prefixes = () if name in kept else (name[:end] for end in range(1, len(name)))
        previous = next((p for p in prefixes if p > previous and p not in kept), name)
        short[name] = previous
    return short


def _short_names() -> Iterator[str]:
    for length in itertools.count(1):
        yield from map("".join, itertools.product(string.ascii_letters, repeat=length))


def _free_arguments(program: ast.Module) -> None:
    """Let the minifier rename the arguments that no call passes by name."""
    by_name = {node.arg for node in _all(program, ast.keyword)}
    for arguments in _all(program, ast.arguments):
        if by_name.isdisjoint(argument.arg for argument in arguments.args):
            arguments.posonlyargs += arguments.args
            arguments.args = []


def _name_common_numbers(program: ast.Module) -> None:
    """Write a long number once, where a name of a letter or two in each place is shorter."""
    uses = Counter(n.value for n in _all(program, ast.Constant) if type(n.value) is int)
    common = [n for n, count in uses.items() if (len(str(n)) - 2) * (count - 1) > _WORTH_A_NAME]

    class Naming(ast.NodeTransformer):
        def visit_Constant(self, node: ast.Constant) -> ast.expr:
            return ast.Name(f"number_{node.value!r}") if node.value in common else node

    Naming().visit(program)
    program.body[:0] = ast.parse("\n".join(f"number_{n!r} = {n!r}" for n in common)).body


def _members(program: ast.Module) -> list[ast.stmt]:
    return [member for owner in _all(program, ast.ClassDef) for member in owner.body]


def _names_in_classes(program: ast.Module) -> list[ast.Name]:
    """Those outside the methods, where a bare name may be an attribute."""
    others = [member for member in _members(program) if not isinstance(member, ast.FunctionDef)]
    return [name for member in others for name in _all(member, ast.Name)]


def _texts(program: ast.Module, but: Container[ast.Constant] = ()) -> set[str]:
    """The program's strings, any of which may name an attribute for `getattr`."""
    constants = (node for node in _all(program, ast.Constant) if node not in but)
    return {node.value for node in constants if isinstance(node.value, str)}


def _all(tree: ast.AST, kind: type[_Node]) -> list[_Node]:
    return [node for node in ast.walk(tree) if isinstance(node, kind)]
