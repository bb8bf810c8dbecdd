"""Faults that only a parameter brings out, which the rehearsal therefore does not see."""

import operator
import subprocess
import sys
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest

import lexibot
from lexibot.rules.errors import BadRule, Flaw
from lexibot.rules.guard import operations
from lexibot.rules.lookup import user_rule
from lexicore.rules.lexicon import aco
from lexicore.table import Table
from support import cli
from support.radio import LossyLoopback

SOURCE = """
from array import array
from lexicore.rules.lexicon.aco import Rule as Aco

class Rule(Aco):  # inherited
    PARAMETERS = ("mode", "size")
    SHARED = array("h", [0])

    def __init__(self, meanings, signals):
        super().__init__(meanings, signals)
        self.mode = 0
        self.size = 40000
        self.count = 0

    def reset(self):
        super().reset()
        if self.mode == 1:
            self.rho = self.size
        if self.mode == 9:
            self.size = 40000 // self.size - 1

    def heard(self, meaning, signal, won):
        super().heard(meaning, signal, won)
        if self.mode == 2:
            self.table.approach(meaning, signal, 0, self.size)  # rate
        while self.mode == 3:  # endless
            self.count = 0
        if self.mode == 4:
            self.count = self.size * self.size >> 20  # product
        if self.mode == 5:
            self.SHARED[0] = 1  # shared
        if self.mode == 6:  # a bonus that halves, and that reset forgets
            self.count += 1
            self.table.add(meaning, signal, 16000 >> self.count)

    def meaning_of(self, signal):  # drawing
        if self.mode == 7:
            return self.table.best_in_column(signal, self.generator) & self.generator.below(2)
        if self.mode == 8 and self.table.column_maximum(signal) < self.size:
            return self.meanings  # scoring
        return super().meaning_of(signal)
"""
SETTINGS = {"rule": "rule.py", "robots": 3, "max_rounds": 30}
FAULTS = {
    "inherited": (1, "in the inherited reinforced, overflows"),
    "rate": (2, "in Table.approach, 40,000 overflows the range of an argument, 0 to 32,768"),
    "endless": (3, "still running"),
    "product": (4, "overflows 31 bits with 1,600,000,000"),
    "shared": (5, "all robots would share"),
    "drawing": (7, "changes generator"),
}


@pytest.fixture(autouse=True)
def rule(isolated):
    Path("rule.py").write_text(SOURCE)


def place(mark):
    lines = enumerate(SOURCE.splitlines(), 1)
    return next(f"rule.py, line {n}: " for n, line in lines if line.endswith(f"# {mark}"))


def failure(play, *arguments, **settings):
    with pytest.raises(BadRule) as caught:
        play("lexicon", *arguments, **SETTINGS, **settings)
    return str(caught.value)


@pytest.mark.parametrize("mark", FAULTS)
def test_a_fault_is_named_alike_on_robots_and_in_the_simulator(mark):
    mode, words = FAULTS[mark]
    settings = {"parameters": {"mode": mode}}
    simulated = failure(lexibot.simulate, 1, **settings)
    on_robots = failure(lexibot.run, on="micropython", **settings)
    assert on_robots == simulated.replace(" (with seed 0)", "")
    assert words in on_robots
    assert on_robots.startswith(place(mark))


def test_a_reset_that_could_not_be_repeated_is_not_repeated_for_a_robot():
    settings = {**SETTINGS, "parameters": {"mode": 9}}
    (simulated,) = lexibot.simulate("lexicon", 1, **settings)["digest"]
    assert lexibot.run("lexicon", on="micropython", **settings).digest == simulated


@pytest.mark.parametrize("command", ["run", "simulate", "sweep"])
def test_every_command_names_the_line_with_the_same_status(command):
    Path("study.toml").write_text('game = "lexicon"\nrule = "rule.py"\nparameters = { mode = 2 }')
    assert place("rate") in cli.lexibot(command, "study.toml", status=2).stderr


def test_state_that_reset_forgets_does_not_reach_the_next_run():
    settings = {**SETTINGS, "parameters": {"mode": 6}}
    simulated = lexibot.simulate("lexicon", 4, jobs=1, **settings)["digest"]
    assert simulated[3] == lexibot.run("lexicon", seed=3, on="micropython", **settings).digest


def test_the_simulator_scores_every_round_as_robots_do():
    """A column is this low only for a while, when little of the team is scored."""
    outcomes = set()
    for seed in range(12):
        settings = {**SETTINGS, "seed": seed, "parameters": {"mode": 8, "size": 1000}}
        failed = []
        for play in (lexibot.run, lambda game, **given: lexibot.simulate(game, 1, **given)):
            try:
                play("lexicon", **settings)
                failed.append(False)
            except BadRule:
                failed.append(True)
        assert failed[0] == failed[1], seed
        outcomes.add(failed[0])
    assert outcomes == {False, True}


def test_a_guarded_class_is_still_a_subclass_of_the_real_one():
    robot = user_rule("rule.py").load()(2, 2)
    assert isinstance(robot, aco.Rule)
    assert isinstance(robot.table, Table)


@pytest.mark.parametrize(
    ("guarded", "plain"),
    [
        (operations.shifted_left, operator.lshift),
        (operations.shifted_right, operator.rshift),
        (operations.power, operator.pow),
    ],
)
def test_a_guard_refuses_only_what_leaves_31_bits(guarded, plain):
    for a, b in product([*range(-3, 4), 2**15, 2**30 - 1, -(2**30)], range(70)):
        if -(2**30) <= plain(a, b) < 2**30:
            assert guarded(a, b) == plain(a, b)
        else:
            with pytest.raises(Flaw, match="31 bits"):
                guarded(a, b)


def test_a_rule_that_calls_its_parent_is_compiled_once():
    script = (
        "from lexibot.inputs.prepare import prepare; from lexibot.simulator.jit import layout as l;"
        "from lexibot.simulator.jit.fingerprint import fingerprint;"
        "print(fingerprint(len, l.layout_of(prepare('lexicon', {'rule': 'rule.py'}).build())))"
    )
    first, second = (subprocess.check_output([sys.executable, "-c", script]) for _ in range(2))
    assert first == second


def test_robots_that_play_an_act_by_themselves_never_meet_the_fault():
    with closing(LossyLoopback()) as bench:
        message = failure(lexibot.run, bench=bench, parameters={"mode": 3})
    assert message.startswith(place("endless"))
