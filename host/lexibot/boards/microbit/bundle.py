"""The firmware for a micro:bit: the core and one rule, as small as they can be made."""

import ast
import json

from lexibot.boards.firmware import all_sources, current_build
from lexibot.boards.linker import linked
from lexibot.boards.microbit.backups import KEY_DIGITS
from lexibot.boards.microbit.files import CHUNK_BYTES, CHUNKS, CODE, chunks, signed
from lexibot.boards.microbit.shrinker import shrunk
from lexibot.boards.names import MAX_BYTES
from lexibot.errors import BadInput
from lexibot.rules.spec import RuleSpec
from lexicore.wire.paths import CONFIG, MAIN, SLOT_BYTES, SLOTS

MACHINE = "micro:bit with nRF52833"

# In place of lexicore.rules, which imports a rule by its name
_ONE_RULE = """
from {module} import Rule
def find(name):
    if name != {name!r}:
        raise ImportError("a micro:bit holds one rule")
    return Rule
"""
_SCRIPT = """
from lexiboard.microbit.robot import serve
serve(NAME, ABOUT)
"""
# The heap cannot hold all the code while it is compiled, so each statement has a line of its own.
# Collecting between them leaves the free memory in one piece, which a large table needs.
_LOADER = """\
import gc as _gc
with open({code!r}) as _file:
 for _line in range({lines}):_gc.collect();exec(_file.readline().replace("\\r","\\n"))
"""


class Bundle:
    """Making one touches no board, and refuses a rule that does not fit."""

    def __init__(self, rule: RuleSpec, label: str) -> None:
        """`label` is the rule as people know it."""
        self.label = label
        self._installed = {"rules": {rule.wire_name: label}}
        if any(isinstance(node, ast.JoinedStr) for node in ast.walk(ast.parse(rule.source or ""))):
            raise BadInput(f"{label} has an f-string, which a micro:bit lacks; use + and str()")
        module = rule.wire_name if rule.source else f"lexicore.rules.{rule.wire_name}"
        sources = all_sources(rule)
        finder = _ONE_RULE.format(module=module, name=rule.wire_name)
        sources["lexicore/rules/__init__.py"] = finder.encode()
        self._statements = _statements(shrunk(linked(_SCRIPT, sources)))

        largest = self.files("é" * (MAX_BYTES // 2), "10.10.10", "0" * KEY_DIGITS)
        self.size = len(largest.pop(CODE))
        others = largest | dict.fromkeys(SLOTS, bytes(SLOT_BYTES))
        self.room = (CHUNKS - chunks(others)) * CHUNK_BYTES - len(CODE) - 3
        if self.size > self.room:
            raise BadInput(
                f"with {label}, the firmware takes {self.size:,} bytes, and a micro:bit has room"
                f" for {self.room:,}; shorten the rule, or use a Pico or an ESP32"
            )

    def files(self, name: str, micropython: str, backup: str | None) -> dict[str, bytes]:
        """What a robot of this name holds. `backup` is the key to its owner's files."""
        build = {"build": current_build(), "installed": self._installed}
        about = _json({"machine": MACHINE, "micropython": micropython, **build, "tables": None})
        identity = f"NAME={name.encode()!r};ABOUT={about.removesuffix(b'null}')!r}"
        lines = [identity, *self._statements]
        return {
            CONFIG: _json({"format": 1, "name": name, "backup": backup, **build}),
            CODE: "\n".join(lines).encode(),
            MAIN: signed(_LOADER.format(code=CODE, lines=len(lines)).encode()),
        }


def _statements(source: str) -> list[str]:
    """The source, cut between its outermost statements, with \\r for the line ends within each."""
    lines = source.split("\n")
    starts = sorted({_first_line(statement) - 1 for statement in ast.parse(source).body})
    return ["\r".join(lines[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=True)]


def _first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()
