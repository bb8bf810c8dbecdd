"""Checks that a user's rule gives the same run on the host, on a board and in the simulator."""

import ast
import re
from pathlib import Path

from lexibot.errors import BadInput
from lexibot.rules.check.classes import check_class
from lexibot.rules.check.rehearsal import rehearse
from lexibot.rules.check.static import check_text
from lexibot.rules.errors import Flaw, bad_rule, blamed
from lexibot.rules.loader import load_source
from lexibot.rules.sources import note_passed
from lexibot.util import cross_compiler


def check_source(source: str, path: str | Path) -> None:
    """Run every check but the compiler's, which the simulator makes when it needs the rule."""
    try:
        tree = ast.parse(source)
        check_text(tree)
        _compile_for_a_board(source)
        rule = load_source(source, path)
        check_class(rule, tree)
        rehearse(rule)
    except SyntaxError as error:
        raise bad_rule(path, source, error.lineno, f"this is not Python: {error.msg}") from None
    except Flaw as flaw:
        raise blamed(path, source, flaw) from None
    note_passed(source)


def _compile_for_a_board(source: str) -> None:
    try:
        cross_compiler.check_syntax(Path("rule.py"), source.encode())
    except BadInput as error:
        if found := re.search(r"line (\d+): (.+)", str(error)):
            raise Flaw(f"would not run on a board: {found[2]}", int(found[1])) from None
        raise
