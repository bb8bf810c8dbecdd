"""Reads a user's program for a robot, and refuses what plainly would not work there."""

import ast
import difflib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lexibot.boards.firmware import firmware_sources, installer_source
from lexibot.errors import BadInput
from lexibot.util.cross_compiler import check_syntax
from lexibot.util.files import read_text
from lexicore.wire.paths import PROGRAM
from lexicore.wire.signatures import HOOKS

MAX_BYTES = 100_000
MAX_FILES = 32
DRIVER_MODULE = "user_radio"

Files = str | Path | Iterable[str | Path] | None


class ProgramFiles(NamedTuple):
    names: list[str]  # as the user has them; the first is the program, and the others its modules
    sources: dict[str, bytes]  # by their paths on a board


def listed(files: Files) -> list[Path]:
    return [Path(file) for file in ([files] if isinstance(files, str | Path) else files or ())]


def read_programs(files: Files) -> ProgramFiles:
    """A program and the modules that it imports."""
    paths = listed(files)
    if len(paths) > MAX_FILES:
        raise BadInput(f"a program may have up to {MAX_FILES} files")
    sources: dict[str, bytes] = {}
    for path in paths:
        if sources:
            _check_module_name(path, [earlier.name for earlier in paths[: len(sources)]])
        sources[path.name if sources else PROGRAM] = read_program(path)
    if paths:
        _check_hooks(paths[0], ast.parse(sources[PROGRAM]))
    imported = _imports(sources.values())
    for path in paths[1:]:
        if path.stem not in imported:
            raise BadInput(
                f"nothing imports {path.name}, so it would not run; the first --program is the"
                " program, and the others are modules that it imports"
            )
    return ProgramFiles([path.name for path in paths], sources)


def read_program(path: str | Path) -> bytes:
    """One file's source, unless it would not compile, or would keep the firmware from running."""
    source = read_text(path, "the program", MAX_BYTES).encode()
    check_syntax(Path(path), source)
    try:
        module = ast.parse(source)
    except SyntaxError as error:
        raise BadInput(f"{path}, line {error.lineno}: {error.msg}") from None
    for line in _endless_loops(module.body):
        raise BadInput(
            f"{path}, line {line}: this loop never ends, so the robot would never answer;"
            " move its body into loop(), which the firmware calls again and again"
        )
    return source


def _check_module_name(path: Path, earlier: list[str]) -> None:
    if path.name in earlier:
        raise BadInput(f"two files of the program are named {path.name}; give it once")
    if path.suffix != ".py" or not (path.stem.isascii() and path.stem.isidentifier()):
        raise BadInput(f"a board cannot import {path.name}; give it a name such as motors.py")
    taken = _imports([*firmware_sources().values(), installer_source()])
    taken |= {"boot", "main", Path(PROGRAM).stem, DRIVER_MODULE}
    if path.stem in taken or path.stem.startswith("rule_"):
        raise BadInput(f"the firmware needs the name {path.name}; rename your module")


def _imports(sources: Iterable[bytes]) -> set[str]:
    """The top-level modules that these files import."""
    names = []
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        match node:
            case ast.Import(aliases):
                names += [alias.name for alias in aliases]
            case ast.ImportFrom(str(name)) | ast.Call(
                ast.Name("__import__"), [ast.Constant(str(name)), *_]
            ):
                names.append(name)
    return {name.partition(".")[0] for name in names}


def _check_hooks(path: Path, module: ast.Module) -> None:
    """Refuse a hook that the firmware could not call, or would not find for a slip in its name."""
    used = {
        node.id
        for node in ast.walk(module)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
    for node in module.body:
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                known = list(HOOKS)
                if name in HOOKS and not _takes(node, len(HOOKS[name].split())):
                    raise BadInput(
                        f"{path}, line {node.lineno}: the firmware calls this hook, so write"
                        f" `def {name}({HOOKS[name]}):`; if it is no hook, give it another name"
                    )
            case ast.Assign([ast.Name(name)]):
                known = ["HOOK_SECONDS"]
            case _:
                continue
        if name not in used and (meant := _meant(name, known)):
            raise BadInput(
                f"{path}, line {node.lineno}: nothing uses {name}; did you mean {meant}?"
                " If not, start its name with _"
            )


def _takes(function: ast.FunctionDef | ast.AsyncFunctionDef, count: int) -> bool:
    """Whether a plain call with so many arguments runs the function."""
    if function.decorator_list:
        return True
    given = function.args
    most = len(given.posonlyargs + given.args)
    fits = most - len(given.defaults) <= count and (count <= most or given.vararg is not None)
    return fits and all(given.kw_defaults) and isinstance(function, ast.FunctionDef)


def _meant(name: str, known: list[str]) -> str | None:
    """The known name of which this one is a misspelling."""
    if name in known or name.startswith("_"):
        return None
    spellings = {other.lower(): other for other in known}
    name = name.lower()
    swapped = [s for s in spellings if s[0] == name[0] and sorted(s) == sorted(name)]
    close = swapped or difflib.get_close_matches(name, spellings, 1, cutoff=0.8)
    return spellings[close[0]] if close else None


def _endless_loops(statements: list[ast.stmt]) -> Iterator[int]:
    """The lines of loops that plainly never end, at the top of the file or of a hook."""
    for node in statements:
        match node:
            case ast.FunctionDef(name=name) if name in HOOKS:
                yield from _endless_loops(node.body)
            case ast.While(test=ast.Constant(value=always)) if always:
                if not any(
                    isinstance(n, ast.Break | ast.Return | ast.Raise) for n in ast.walk(node)
                ):
                    yield node.lineno
