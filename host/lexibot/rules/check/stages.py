"""Checks that a user's rule gives the same run on the host, on a board and in the simulator."""

import ast
import re
from pathlib import Path

from lexibot.errors import BadInput
from lexibot.rules.check.dynamic import Rehearsal
from lexibot.rules.check.static import check_syntax
from lexibot.rules.errors import Flaw, bad_rule, failing_line
from lexibot.rules.sources import filename_of, note_passed
from lexibot.util import cross_compiler


def check_source(source: str, path: str | Path) -> None:
    """All checks but the compiler's, which the simulator makes when it first needs the rule."""
    filename = filename_of(source)
    try:
        check_syntax(ast.parse(source))
        _compile_for_a_board(source)
    except SyntaxError as error:
        raise bad_rule(path, source, error.lineno, f"this is not Python: {error.msg}") from None
    except Flaw as flaw:
        raise bad_rule(path, source, flaw.line, str(flaw)) from None
    rehearsal = Rehearsal(source, filename)
    try:
        rehearsal.play()
    except Exception as error:
        running = failing_line(error, filename)
        line = error.line or running if isinstance(error, Flaw) else running
        size = f" (at size {rehearsal.size})" if running and rehearsal.size else ""
        raise bad_rule(path, source, line, _in_words(error) + size) from None
    note_passed(source)


def _in_words(error: Exception) -> str:
    if isinstance(error, Flaw):
        return str(error)
    if isinstance(error, IndexError):
        return f"an index is out of range: {error}"
    return f"fails with {type(error).__name__}: {error}"


def _compile_for_a_board(source: str) -> None:
    try:
        cross_compiler.check_syntax(Path("rule.py"), source.encode())
    except BadInput as error:
        if found := re.search(r"line (\d+): (.+)", str(error)):
            raise Flaw(f"would not run on a board: {found[2]}", int(found[1])) from None
        raise
