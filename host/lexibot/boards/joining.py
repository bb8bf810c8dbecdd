"""Joins the modules that a robot always loads into one, to spare its heap.

Every module costs a board some hundreds of bytes before it holds any code. A joined module's own
file passes its names on, for the rules and programs that import it. It also keeps the functions
and classes that the joined code never names, so that only a board that needs them pays.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence

from lexibot.boards.constants import folded
from lexibot.boards.linker import Linker, Symbols, bound_names, module_of
from lexibot.boards.renaming import Names, commonest_first, rename

HOME_PATH = "lexiboard/serve.py"  # which main.py imports
HOME = module_of(HOME_PATH)
# What else a robot with no host loads, each before the one that imports it within a function
HOSTLESS = ("lexicore.temper", *(f"lexiboard.radio.{m}" for m in ("air", "hostless", "loop")))
APART = ("lexiboard", "lexiboard.hardware")  # main.py needs these before it loads the rest
# The joined classes that users' rules see
PUBLIC = ("Agent", "Generator", "OneToOne", "Player", "Table", "Tempered")
# A board looks for a built-in among all of a module's globals first, unless it is one of them.
_BUSY = ("bytearray", "bytes", "len", "min", "range")


def joined(sources: Mapping[str, bytes], more: Sequence[str] = ()) -> dict[str, bytes]:
    """The same modules, which must be folded, with all that `HOME` and `more` import in `HOME`."""
    paths = {module_of(path): path for path in sources}
    linker = _Joiner({path: sources[path] for module, path in paths.items() if module not in APART})
    for module in (*more, HOME):
        linker.symbols_of(module)
    home = linker.program()
    unmoved = {p: ast.parse(sources[p]) for name, p in paths.items() if name not in linker.modules}
    rename(home, PUBLIC, unmoved.values(), linker.names)
    home.body += ast.parse(_bindings(linker.modules.pop(HOME), ["serve"])).body

    defined = {d.name: d for d in home.body if isinstance(d, ast.FunctionDef | ast.ClassDef)}
    spare = {name: defined[name] for name in defined.keys() - _names(home) - set(PUBLIC)}
    home.body = [statement for statement in home.body if statement not in spare.values()]
    shared = bound_names(home.body) | {a.asname or a.name for a in _imported(home)}

    files = {path: _from_home(module, linker, shared) for path, module in unmoved.items()}
    files[HOME_PATH] = "\n".join(
        [commonest_first(home), *(f"{n} = {n}" for n in _BUSY), ast.unparse(home)]
    )
    for module, symbols in linker.modules.items():
        files[paths[module]] = "\n".join(_passing_on(symbols, spare, shared))
    return folded({path: text.encode() for path, text in files.items()})


class _Joiner(Linker):
    def __init__(self, sources: Mapping[str, bytes]) -> None:
        super().__init__(sources)
        self.names = Names(sources.values())

    def unique(self, name: str, number: int) -> str:
        """A class keeps its name if it can, since messages show it."""
        taken = any(name in symbols for symbols in self.modules.values())
        is_class = not (name.islower() or name.isupper())
        return name if is_class and not taken else next(self.names.for_globals)

    def late_import(self, statement: ast.ImportFrom) -> ast.stmt | list[ast.stmt]:
        """A module that only some boards need is still loaded from its file."""
        if statement.module not in self.modules:
            return statement
        names = [alias.name for alias in statement.names]
        return ast.parse(_bindings(self.modules[statement.module], names) or "pass").body


def _from_home(module: ast.Module, linker: Linker, shared: set[str]) -> str:
    """The source of a module, which now takes what has moved from `HOME` itself."""
    for statement in module.body:
        if isinstance(statement, ast.ImportFrom) and statement.module in linker.modules:
            found = [linker.modules[statement.module].get(a.name) for a in statement.names]
            moved = [symbol.id for symbol in found if isinstance(symbol, ast.Name)]
            if len(moved) == len(found) and shared.issuperset(moved):
                statement.module = HOME
                for alias, name in zip(statement.names, moved, strict=True):
                    alias.name, alias.asname = name, alias.asname or alias.name
    return ast.unparse(module)


def _passing_on(symbols: Symbols, spare: Mapping[str, ast.stmt], shared: set[str]) -> Iterator[str]:
    """The statements of a joined module's own file. `shared` are the global names of `HOME`."""
    for name, symbol in symbols.items():
        if name.startswith("_"):
            continue
        if isinstance(symbol, ast.Name) and symbol.id in shared:
            yield f"from {HOME} import {symbol.id} as {name}"
            continue
        if isinstance(symbol, ast.Name):
            needed = sorted(_names(spare[symbol.id]) & shared)
            yield from (f"from {HOME} import {other}" for other in needed)
            yield ast.unparse(spare[symbol.id])
        yield _bindings(symbols, [name])


def _bindings(symbols: Symbols, names: Sequence[str]) -> str:
    """Code that gives these of a module's names the meanings that they have once it is joined."""
    meanings = {name: ast.unparse(s) for name in names if isinstance(s := symbols[name], ast.expr)}
    return "\n".join(f"{name} = {meaning}" for name, meaning in meanings.items() if name != meaning)


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _imported(module: ast.Module) -> list[ast.alias]:
    return [a for s in module.body if isinstance(s, ast.Import | ast.ImportFrom) for a in s.names]
