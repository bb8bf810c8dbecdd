"""What is wrong with a rule, and on which of its lines."""

import ast
import re
import traceback
from pathlib import Path
from types import CodeType

from lexibot.errors import BadInput
from lexibot.rules.sources import filename_of

# How numba words a cause, the most telling first, and how we do
_CAUSES = {
    r"Unknown attribute '(\w+)'": "{} is neither a method, nor an integer or an array",
    r"Cannot unify (.+?) for '(\w+)": "{1} must keep one type, and holds {0}",
    r"(?s)>>> implementation\((?!.*>>> )": "this call is recursive, or has the wrong arguments",
    r"(?s).*>>> ([^\n]+)": "it knows no {}",
    r"(?:Failed in .*\n)*(.*)": "{}",
}
_TYPES = {"Items(int16)": 'array("h")', "Items(int32)": 'array("i")', "int64": "int"}


class Flaw(Exception):
    """A fault that a check or a guard found in a rule.

    Its place is `line`, or else where the name `about` is defined, or else in the traceback.
    """

    def __init__(self, problem: str, line: int | None = None, *, about: str = "") -> None:
        super().__init__(problem)
        self.line = line
        self.about = about


class BadRule(BadInput):
    """A rule failed a check. `line` is None if the fault lies in no one line."""

    line: int | None = None

    def during(self, circumstance: str) -> "BadRule":
        """Add a remark to the end of the message's first line, and return the error."""
        first, *rest = str(self).split("\n")
        self.args = ("\n".join([f"{first} ({circumstance})", *rest]),)
        return self


def bad_rule(path: str | Path, source: str, line: int | None, problem: str) -> BadRule:
    """Make the error for a problem in a rule, with a quotation of its line."""
    lines = source.split("\n")
    if line and line <= len(lines):
        error = BadRule(f"{path}, line {line}: {problem}\n    {lines[line - 1].strip()}")
    else:
        error = BadRule(f"{path}: {problem}")
    error.line = line
    return error


def blamed(path: str | Path, source: str, error: Exception) -> BadRule:
    """Turn what the rule's code or a check raised into a BadRule at the last line involved."""
    assert error.__traceback__
    callers = reversed(list(traceback.walk_stack(error.__traceback__.tb_frame)))
    frames = [(f.f_code, n) for f, n in (*callers, *traceback.walk_tb(error.__traceback__))]
    own = [at for at, (code, _) in enumerate(frames) if code.co_filename == filename_of(source)]
    line = frames[own[-1]][1] if own else None
    beyond = [code for code, _ in frames[own[-1] if own else 0 :] if _is_the_cores(code)]
    problem = _in_words(error)
    if isinstance(error, Flaw) and (error.line or error.about):
        line = error.line or _definition(source, error.about)
    elif beyond:
        line = line or _definition(source, "Rule")
        problem = f"in {beyond[-1].co_qualname.replace('Rule.', 'the inherited ')}, {problem}"
    return bad_rule(path, source, line, problem)


def _is_the_cores(code: CodeType) -> bool:
    """Whether this is a method that the rule inherits, or one of a building block."""
    guarded = code.co_filename.startswith("<lexicore") or code.co_filename.endswith("blocks.py")
    return guarded and "." in code.co_qualname


def _in_words(error: Exception) -> str:
    if isinstance(error, Flaw):
        return str(error)
    if isinstance(error, IndexError):
        return f"an index is out of range: {error}"
    return f"fails with {type(error).__name__}: {error}".removesuffix(": ")


def _definition(source: str, wanted: str) -> int | None:
    """Find the first line that defines this name."""
    lines = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case (
                ast.FunctionDef(name)
                | ast.ClassDef(name)
                | ast.Name(name, ast.Store())
                | ast.Attribute(_, name, ast.Store())
            ) if name == wanted:
                lines.append(node.lineno)
    return min(lines, default=None)


def uncompilable(path: str, source: str, error: Exception) -> BadRule:
    """Cut numba's long error about nested calls down to its innermost cause and its line."""
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    line = re.search(re.escape(filename_of(source)) + r'(?:", line | \()(\d+)', text)
    cause = next(
        words.format(*found.groups())
        for pattern, words in _CAUSES.items()
        if (found := re.search(pattern, text))
    )
    for theirs, ours in _TYPES.items():
        cause = cause.replace(theirs, ours)
    problem = f"would not compile in the simulator: {cause:.160}"
    return bad_rule(path, source, int(line[1]) if line else None, problem)
