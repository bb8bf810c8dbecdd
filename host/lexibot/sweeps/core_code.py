"""Hashes of the core's code, so that stored results never outlive the code that gave them.

Comments, docstrings and layout do not count. The statements that fill in a game's score are hashed
apart, each with its measure, so that a new measure leaves the others valid.
"""

import ast
import hashlib
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import lexicore
from lexibot.rules.spec import RuleSpec

_CORE = Path(lexicore.__file__).parent
_TRANSPORT = ("wire", "radio")  # they decide nothing: a twin checks every robot


def playing_code(*rules: RuleSpec) -> str:
    """Hash the code that plays a run: all of the core but for rules that these do not name."""
    return "".join(_playing_code(rule.source or rule.wire_name) for rule in rules)


def scoring_code(*integers: str) -> str:
    """Hash the statements that set these integers of a score."""
    modules = [_module(path) for path in _files() if "games" in path.parts]
    return _hash([line for module in modules for name in integers for line in module.scoring[name]])


@cache
def _playing_code(naming: str) -> str:
    rules = {path for path in _files() if "rules" in path.parts and path.stem != "__init__"}
    used = set(_files()) - rules
    while named := {path for path in rules - used if _names(naming, path)}:
        used |= named
        naming = "\n".join(_module(path).playing for path in named)
    return _hash([_module(path).playing for path in sorted(used)])


def _names(code: str, rule: Path) -> bool:
    return all(re.search(rf"\b{word}\b", code) for word in (rule.parent.name, rule.stem))


@cache
def _files() -> list[Path]:
    paths = (path.relative_to(_CORE) for path in _CORE.rglob("[_a-z]*.py"))
    return sorted(path for path in paths if path.parts[0] not in _TRANSPORT)


class _Module(ast.NodeTransformer):
    """A file's code, divided into what plays and what scores."""

    def __init__(self, path: Path) -> None:
        self.scoring: dict[str, list[str]] = defaultdict(list)
        self._class = ""
        self.playing = ast.unparse(self.visit(ast.parse((_CORE / path).read_bytes())))

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        self._class = node.name
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        scores = ["score", "self.score", *["self"] * self._class.endswith("Score")]
        match node.targets:
            case [ast.Attribute(owner, name)] if ast.unparse(owner) in scores:
                self.scoring[name].append(ast.unparse(node))
                return None
        return node


_module = cache(_Module)


def _hash(parts: list[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:12]
