"""`check-rule`: every check of a user's rule, the simulator's included."""

from dataclasses import dataclass
from pathlib import Path

from lexibot.errors import BadInput
from lexibot.inputs.prepare import prepare
from lexibot.rules.check.stages import check_source
from lexibot.rules.sources import read_source
from lexibot.rules.spec import rule_of


@dataclass(frozen=True)
class CheckedRule:
    """A rule that has passed every check."""

    game: str
    name: str  # on the wire, and of its file on a board
    parameters: dict[str, int]  # with their defaults


def check_rule(path: str | Path) -> CheckedRule:
    """Run every check, and compile the rule. Raises BadRule, which names the line.

    This runs the file's code, and lets `verify` and `resume` run it from a log.
    """
    source = read_source(path)
    if Path(path).suffix.lower() != ".py":
        raise BadInput(f"--rule takes a file whose name ends in .py; rename {path}")
    check_source(source, path)
    rule = rule_of(source)
    blank = rule.load()(2, 2)
    game = blank.GAME

    from lexibot.simulator.engine import Engine  # numba is slow to import

    Engine(prepare(game, {"rule": path}))
    return CheckedRule(game, rule.wire_name, {n: getattr(blank, n) for n in blank.PARAMETERS})
