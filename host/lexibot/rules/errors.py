"""What is wrong with a rule, and on which of its lines."""

import re
import traceback
from pathlib import Path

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
    """Raised by a check. Without a line, the traceback tells it."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line


class BadRule(BadInput):
    """A rule failed a check. `line` is None if the fault lies in no one line."""

    line: int | None = None


def bad_rule(path: str | Path, source: str, line: int | None, problem: str) -> BadRule:
    lines = source.split("\n")
    if line and line <= len(lines):
        error = BadRule(f"{path}, line {line}: {problem}\n    {lines[line - 1].strip()}")
    else:
        error = BadRule(f"{path}: {problem}")
    error.line = line
    return error


def failing_line(error: BaseException, filename: str) -> int | None:
    """The last line of that file that the error passed through."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == filename]
    return lines[-1] if lines else None


def uncompilable(path: str, source: str, error: Exception) -> BadRule:
    """numba's pages about nested calls, cut down to their innermost cause and its line."""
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
