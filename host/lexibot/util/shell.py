"""Spells the commands that Lexibot prints, so that they can be pasted into the user's shell.

On Windows that may be cmd or PowerShell, so one spelling serves both.
"""

import os
import re
import shlex
import sys

_PLAIN = re.compile(r"(?!-\w.*[.:])[\w./\\:=+-]+")  # PowerShell would split -a.b
# Between quotes, cmd expands %A%, PowerShell expands $A, and they disagree on a last backslash.
# Neither expands %"A"% or $"A".
_OUTSIDE_QUOTES = re.compile(r"(\\*[%$]|\\+\Z)")
# cmd cannot quote a line end, and the others could end PowerShell's quotes before an operator.
_UNQUOTABLE = re.compile(r"[\r\n]|[`“”„](?=.*[;|&(){}<>])", re.DOTALL)


def command(*words: object) -> str:
    """Return a command, or some of its words, as the user must type it."""
    texts = [str(word) for word in words]
    if sys.platform == "win32":
        return _UNQUOTABLE.sub("?", " ".join(map(_for_windows, texts)))
    return shlex.join(texts)


def arguments() -> list[str]:
    """Return this program's arguments, with ~/ expanded on Windows, whose shells leave it."""
    homes = ("~/", "~\\") if sys.platform == "win32" else ()
    return [os.path.expanduser(w) if w.startswith(homes) else w for w in sys.argv[1:]]  # noqa: PTH111


def _for_windows(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    if not _OUTSIDE_QUOTES.search(word):
        return _quoted(word)
    # PowerShell joins the parts of a word only if the first has no quotes.
    start = plain[0].rstrip("\\") if (plain := _PLAIN.match(word)) else ""
    parts = _OUTSIDE_QUOTES.split(word.removeprefix(start))
    parts[::2] = map(_quoted, parts[::2])
    for end in (0, -1):
        if parts[end] == '""':
            parts[end] = ""
    return start + "".join(parts)


def _quoted(text: str) -> str:
    """Put quotes round a text. A quote within it is doubled, with the backslashes before it."""
    return '"' + re.sub(r'(\\*)"', r'\1\1""', text) + '"'
