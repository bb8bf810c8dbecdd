"""Folds constants across modules, which MicroPython's compiler does only within one.

A board then spends neither time on looking them up nor heap on their names.
"""

import ast
from collections.abc import Mapping

Constants = dict[str, int | str]


def folded(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    """The same files, with the modules of packages folded. These still define their constants."""
    trees = {path: ast.parse(source) for path, source in sources.items() if "/" in path}
    constants = {
        path.removesuffix(".py").replace("/", "."): _constants(tree) for path, tree in trees.items()
    }
    constants["lexicore"] = {"TYPE_CHECKING": False}
    modules = {path: ast.unparse(_fold(tree, constants)).encode() for path, tree in trees.items()}
    return {**sources, **modules}


def _constants(module: ast.Module) -> Constants:
    """The numbers that are marked with const(), and the texts that are named in capitals."""
    found: Constants = {}
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("const"), [value])):
                if not any(isinstance(node, ast.Name | ast.BinOp) for node in ast.walk(value)):
                    found[name] = ast.literal_eval(value)
            case ast.Assign([ast.Name(name)], ast.Constant(str() as text)) if name.isupper():
                found[name] = text
    return found


def _fold(module: ast.Module, constants: Mapping[str, Constants]) -> ast.Module:
    imports = [node for node in module.body if isinstance(node, ast.ImportFrom)]
    known: Constants = {}  # by how this module spells them: NONE, or m.HELLO
    spare = {"const"}  # the compiler knows it without an import
    for node in imports:
        for alias in node.names:
            local = alias.asname or alias.name
            if alias.name in constants.get(node.module or "", ()):
                known[local] = constants[node.module or ""][alias.name]
            for name, value in constants.get(f"{node.module}.{alias.name}", {}).items():
                known[f"{local}.{name}"] = value
    _Replacer(known).visit(module)
    used = {node.id for node in ast.walk(module) if isinstance(node, ast.Name)}
    spare |= {name.partition(".")[0] for name in known} - used
    for node in imports:
        node.names = [alias for alias in node.names if (alias.asname or alias.name) not in spare]
        if not node.names:
            module.body.remove(node)
    return module


class _Replacer(ast.NodeTransformer):
    def __init__(self, known: Constants) -> None:
        self.known = known

    def visit(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.Name(name) if name in self.known:
                return ast.Constant(self.known[name])
            case ast.Attribute(ast.Name(module), name) if f"{module}.{name}" in self.known:
                return ast.Constant(self.known[f"{module}.{name}"])
            case ast.Assign([ast.Tuple()], ast.Tuple([_, _, *_] as values)):
                # Unparsing would put them in brackets, and MicroPython would then make a tuple.
                node.value = ast.Name(", ".join(ast.unparse(self.visit(v)) for v in values))
        return self.generic_visit(node)
