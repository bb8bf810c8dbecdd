"""The learning rules: a file each, holding a class named `Rule`."""

from lexicore import TYPE_CHECKING

if TYPE_CHECKING:
    from lexicore.agent import Agent


def find(name: str) -> "type[Agent]":
    """Import a rule by its name on the wire: "lexicon.aco", or "rule_<hash>" for a user's."""
    module = name if name.startswith("rule_") else "lexicore.rules." + name
    rule: type[Agent] = __import__(module, None, None, ("Rule",)).Rule
    return rule
