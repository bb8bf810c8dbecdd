"""A user's program for a robot, as the host sees it."""

import ast
from collections.abc import Iterator
from pathlib import Path

from lexibot.errors import BadInput
from lexibot.util.cross_compiler import check_syntax
from lexibot.util.files import read_text
from lexicore.wire.messages import HOOKS

MAX_BYTES = 100_000


def read_program(path: str | Path) -> bytes:
    """The source, unless it would not compile, or would keep the firmware from running."""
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


def _endless_loops(statements: list[ast.stmt]) -> Iterator[int]:
    """The lines of those that plainly are, at the top of the file or of a hook."""
    for node in statements:
        match node:
            case ast.FunctionDef(name=name) if name in HOOKS:
                yield from _endless_loops(node.body)
            case ast.While(test=ast.Constant(value=always)) if always:
                if not any(
                    isinstance(n, ast.Break | ast.Return | ast.Raise) for n in ast.walk(node)
                ):
                    yield node.lineno
