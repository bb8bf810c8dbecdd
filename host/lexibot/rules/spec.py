"""A rule as an experiment holds it: by its name, or with the source of a user's."""

import pkgutil
import re
import tempfile
from functools import cache
from pathlib import Path

import msgspec

import lexicore.rules
from lexibot.errors import BadInput
from lexibot.rules.loader import load_source
from lexibot.rules.sources import has_passed, passed_fact, wire_name
from lexibot.settings.declarations import spelled
from lexibot.util import shell, trust
from lexicore.agent import Agent


class RuleSpec(msgspec.Struct, frozen=True):
    """Identifies a rule in a form that a log can keep, and `load` can turn into its class."""

    wire_name: str  # as a robot imports it
    version: int
    source: str | None = None  # of a user's rule

    def __post_init__(self) -> None:
        """Check the name, which becomes an import and a path, and may come from anyone's log."""
        if self.source is None:
            fitting = re.fullmatch(r"[a-z]\w*\.\w+", self.wire_name) is not None
        else:
            fitting = self.wire_name == wire_name(self.source)
        if not fitting:
            raise ValueError(f"{self.wire_name!r} is not the name of this rule")

    def load(self, path: str | None = None) -> type[Agent]:
        """Return the rule's class. A user's source runs only if it has passed the checks here.

        `path` is the file that its failures will name.
        """
        if self.source is None:
            rule = lexicore.rules.find(self.wire_name)
        else:
            if not has_passed(self.source):
                _refuse(self.source)
            rule = load_source(self.source, path)
        if self.version != rule.VERSION:
            raise BadInput(
                f"the run used version {self.version} of the rule {self.wire_name}, and this"
                f" Lexibot has version {rule.VERSION}; use the release that made the run"
            )
        return rule


def _refuse(source: str) -> None:
    copy = Path(tempfile.mkdtemp(prefix="lexibot-"), "rule.py")
    copy.write_text(source, encoding="utf-8")
    check = shell.command("lexibot", "check-rule", copy)
    remedy = f"read this copy of it, and if you trust it run: {check}"
    trust.require(passed_fact(source), "this run's rule is code", remedy)


def rule_of(source: str) -> RuleSpec:
    """Load a user's source, and return the spec of its rule."""
    return RuleSpec(wire_name(source), load_source(source).VERSION, source)


@cache
def built_in(game: str) -> dict[str, type[Agent]]:
    """Return the game's built-in rules by name. Each is one file in the core."""
    package = f"{lexicore.rules.__path__[0]}/{game}"
    names = [module.name for module in pkgutil.iter_modules([package])]
    return {spelled(name): lexicore.rules.find(f"{game}.{name}") for name in names}
