"""Renames the firmware's private parts, since a board holds every name in its heap."""

import ast
from array import array
from collections import Counter
from collections.abc import Collection, Iterable
from io import BytesIO
from itertools import product
from string import ascii_uppercase

# Attributes of these may be used on any object, so they keep their names.
BUILT_IN = {name for kind in (str, bytearray, list, dict, array, BytesIO) for name in dir(kind)}

# Every MicroPython holds these in its flash, so they take no heap.
_KNOWN = """
    abs all any builtins bytecode callable chr classmethod close copy dir divmod endswith eval exec
    format from_bytes globals hash id insert isalpha isdigit islower isspace issubclass isupper iter
    keys little locals lower lstrip main next ord popitem pow replace reverse rfind rindex round
    rsplit rstrip sep setdefault sort staticmethod stop strip sum throw to_bytes upper values zip
"""
_ARGUMENTS = 10  # of the names, which no global takes


class Names:
    """Names that cost a board nothing or little, and that these sources do not use."""

    def __init__(self, sources: Iterable[bytes]) -> None:
        nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
        used = {getattr(node, field, None) for node in nodes for field in ("id", "arg")}
        used |= set(map(_name_in, nodes))
        letters = [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))]
        self.for_attributes = [name for name in (*_KNOWN.split(), *letters) if name not in used]
        self.for_arguments = self.for_attributes[:_ARGUMENTS]
        self.for_globals = iter(self.for_attributes[_ARGUMENTS:])


def rename(
    program: ast.Module, public: Collection[str], others: Iterable[ast.AST], new: Names
) -> None:
    """Rename the program's own attributes and arguments, and drop the methods that nothing calls.

    Its `public` classes stay as they are, and so does any name by which the `others`, the rest of
    the firmware, could reach into it or be reached from it.
    """
    private = [part for part in program.body if getattr(part, "name", None) not in public]
    inside = [node for part in private for node in ast.walk(part)]
    rest = [*others, *(part for part in program.body if part not in private)]
    outside = [node for part in rest for node in ast.walk(part)]
    uses = [node for node in inside if isinstance(node, ast.Attribute)]
    imported = {node.asname or node.name for node in inside if isinstance(node, ast.alias)}
    reached = _beyond_self(inside)

    kept: set[object] = set(BUILT_IN)
    kept |= _beyond_self(outside) | (reached & set(map(_name_in, outside)))
    kept |= {use.attr for use in uses if ast.unparse(use.value) in imported}
    # Any string may be given to `getattr`.
    kept |= {node.value for node in inside + outside if isinstance(node, ast.Constant)}
    methods = {method.name for part in private for method in _methods(part)}
    own = (methods | {use.attr for use in uses if isinstance(use.ctx, ast.Store)}) - kept
    unused = own - {use.attr for use in uses}
    by_name = {node.arg for node in inside + outside if isinstance(node, ast.keyword)}

    # What only `self` has can take the same names in each family of classes.
    families: dict[str, list[str]] = {}
    for part in private:
        names = sorted(own & reached)
        if isinstance(part, ast.ClassDef):
            part.body = [member for member in part.body if _name_in(member) not in unused]
            names = families[part.name] = families.get("".join(map(ast.unparse, part.bases)), names)
        _rename_attributes(part, own, names, new)
        for function in [part] if isinstance(part, ast.FunctionDef) else _methods(part):
            _rename_arguments(function, {"self", *by_name}, new)


def commonest_first(program: ast.Module) -> str:
    """A statement to put before the program, which never runs.

    MicroPython numbers a module's names as it meets them, and the first 128 take a byte less.
    """
    nodes = list(ast.walk(program))
    uses = Counter(map(_name_in, nodes))
    uses.update(node.arg for node in nodes if isinstance(node, ast.arg))
    called = (node.func for node in nodes if isinstance(node, ast.Call))
    uses.update(function.id for function in called if isinstance(function, ast.Name))
    del uses[None]
    return f"if not __name__: {'; '.join(str(name) for name, _ in uses.most_common(125))}"


def _beyond_self(nodes: Iterable[ast.AST]) -> set[str]:
    """The attributes that are used on anything but `self`."""
    uses = (node for node in nodes if isinstance(node, ast.Attribute))
    return {use.attr for use in uses if ast.unparse(use.value) != "self"}


def _name_in(node: ast.AST) -> str | None:
    """The attribute or the function that a node names."""
    match node:
        case ast.Attribute(attr=name) | ast.FunctionDef(name):
            return name
    return None


def _methods(part: ast.stmt) -> list[ast.FunctionDef]:
    members = part.body if isinstance(part, ast.ClassDef) else []
    return [member for member in members if isinstance(member, ast.FunctionDef)]


def _rename_attributes(part: ast.stmt, renamed: set[str], names: list[str], new: Names) -> None:
    """Each takes the new name at its place in `names`, which grows as needed."""

    def short(name: str) -> str:
        if name in renamed and name not in names:
            names.append(name)
        return new.for_attributes[names.index(name)] if name in renamed else name

    for method in _methods(part):
        method.name = short(method.name)
    for node in ast.walk(part):
        if isinstance(node, ast.Attribute):
            node.attr = short(node.attr)


def _rename_arguments(function: ast.FunctionDef, kept: Collection[object], new: Names) -> None:
    arguments = [argument.arg for argument in function.args.args if argument.arg not in kept]
    short = dict(zip(arguments, new.for_arguments, strict=False))
    for node in (node for part in (*function.args.args, *function.body) for node in ast.walk(part)):
        if isinstance(node, ast.Name):
            node.id = short.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = short.get(node.arg, node.arg)
