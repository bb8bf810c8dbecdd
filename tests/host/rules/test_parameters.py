"""A rule's own parameter may have any name, and checks follow a rule's class."""

from pathlib import Path

import pytest

import lexibot
from lexibot.inputs.grid import Grid
from lexibot.inputs.prepare import prepare
from support import cli

OWN = """
from lexicore.player import Player

class Rule(Player):
    PARAMETERS = ("NAME",)

    def __init__(self, meanings, signals):
        super().__init__(meanings, signals)
        self.NAME = 100

    def spoke(self, meaning, signal, won):
        self.table.add(meaning, signal, self.NAME if won else -self.NAME)
"""
HEIR = """
from lexicore.rules.PARENT import Rule as Parent

class Rule(Parent):
    def __init__(self, rows, columns):
        super().__init__(rows, columns)
        CHANGE
"""


def own(name):
    Path(f"{name}.py").write_text(OWN.replace("NAME", name))
    return f"{name}.py"


def heir(parent, change="pass"):
    Path("heir.py").write_text(HEIR.replace("PARENT", parent).replace("CHANGE", change))
    return "heir.py"


@pytest.mark.parametrize("name", ["beta", "delta", "normalise", "alpha", "seed", "noise"])
@pytest.mark.parametrize("value", [None, 4000])
def test_a_parameter_keeps_its_value_under_any_name(name, value):
    def play(name):
        given = {name: value} if value else {}
        return lexibot.run("lexicon", rule=own(name), parameters=given, max_rounds=3)

    run = play(name)
    assert lexibot.verify(run).digest == run.digest == play("step").digest


def test_the_command_line_sets_it_too():
    rule = ("run", "lexicon", "--max-rounds", 3, "--rule")
    beta = cli.lexibot_json(*rule, own("beta"), "--parameters", "beta=900")
    assert (
        beta["digest"] == cli.lexibot_json(*rule, own("step"), "--parameters", "step=900")["digest"]
    )


def test_a_grid_crosses_a_setting_only_with_the_rule_that_it_belongs_to():
    values = {"rule": ["incremental", own("delta")], "delta": [0.1, 0.2]}
    cells = Grid.of("lexicon", values | {"parameters": {"delta": [5]}}).cells()
    assert list(cells) == [
        {"rule": "incremental", "delta": 0.1},
        {"rule": "incremental", "delta": 0.2},
        {"rule": "delta.py", "parameters": {"delta": 5}},
    ]


@pytest.mark.parametrize(("name", "value"), [("delta", 100), ("beta", -3), ("normalise", 2)])
def test_a_subclass_keeps_its_own_default_for_an_inherited_setting(name, value):
    rule = heir("lexicon.incremental", f"self.{name} = {value}")
    assert getattr(prepare("lexicon", {"rule": rule}).build().team[0], name) == value


def test_a_subclass_takes_the_settings_of_its_parent():
    settings = {"rho": 0.7, "max_rounds": 3}
    ours = lexibot.run("lexicon", rule=heir("lexicon.aco"), **settings)
    assert ours.digest == lexibot.run("lexicon", rule="aco", **settings).digest
    with pytest.raises(lexibot.BadInput, match="only as --rho"):
        prepare("lexicon", {"rule": "heir.py", "parameters": {"rho": 5}})


def test_checks_follow_the_class():
    with pytest.raises(lexibot.BadInput, match="16-bit Q-values"):
        prepare("oneway", {"rule": heir("oneway.q"), "states": 64})
    assert prepare("lexicon", {"rule": heir("lexicon.naming"), "meanings": 1}).shapes[0] == (1, 64)
