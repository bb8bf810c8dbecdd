"""A user's rule, wherever it is played, and in the logs that carry it."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import msgspec
import pytest

import lexibot
from lexibot.rules import sources
from lexibot.rules.check import stages
from lexibot.rules.lookup import user_rule
from lexibot.runlog.checksums import renew_checksums
from support import cli
from support.desktop_board import DesktopBoard
from support.home import move_home

EXAMPLES = Path(__file__).parents[3] / "examples"
LEXICON, ONEWAY = EXAMPLES / "my_rule.py", EXAMPLES / "my_oneway_rule.py"

EVERYDAY_PYTHON = """
from array import array
from lexicore import const
from lexicore.fixed import ONE
from lexicore.rules.lexicon.aco import Rule as Aco

BONUS = const(300)
STEPS = (5, 7, 11)

def halved(value, times=1):
    while times > 0:
        value >>= 1
        times -= 1
    return value

class Rule(Aco):
    PARAMETERS = Aco.PARAMETERS + ("gain", "divisor", "slip")
    WEIGHTS = array("h", [1, 2, 3])

    def __init__(self, meanings, signals):
        super().__init__(meanings, signals)
        self.uses = array("h", [0] * signals)
        self.gain = 1
        self.divisor = 1
        self.slip = 0

    def reset(self):
        Aco.reset(self)
        for signal in range(self.signals):
            self.uses[signal] = 0

    def choose_signal(self, meaning):
        return super().choose_signal(meaning) + self.slip

    def spoke(self, meaning, signal, won):
        super().spoke(meaning, signal, won)
        self.uses[signal] += self.gain // self.divisor
        low, high = min(meaning, signal, 2), max(meaning, signal)
        self.nudge(meaning, signal, amount=abs(low - high) * STEPS[low] + self.WEIGHTS[low])
        if won and self.uses[signal] % 2:
            self.nudge(meaning, signal)

    def nudge(self, meaning, signal, amount=BONUS):
        self.table.add(meaning, signal, halved(amount) + halved(ONE, times=9))
"""


class Interrupt(lexibot.Watcher):
    def round_ended(self, *arguments):
        raise KeyboardInterrupt


@pytest.mark.parametrize(("game", "settings"), [("lexicon", {}), ("oneway", {"trials": 60})])
def test_the_examples_learn_alike_on_virtual_robots_and_micropython(game, settings):
    rule = LEXICON if game == "lexicon" else ONEWAY
    settings = {"rule": rule, **settings, **({"states": 3} if game == "oneway" else {})}
    virtual = lexibot.run(game, **settings)
    assert virtual.solved
    assert lexibot.run(game, on="micropython", **settings).digest == virtual.digest
    with lexibot.RunLog(virtual.log) as log:
        assert log.experiment.rule.source == rule.read_text()


@pytest.mark.slow
@pytest.mark.parametrize(("game", "rule"), [("lexicon", LEXICON), ("oneway", ONEWAY)])
def test_the_examples_compile_to_the_same_runs(game, rule):
    assert cli.lexibot_json("check-rule", rule)["game"] == game
    settings = {"rule": rule, **({"trials": 100} if game == "oneway" else {})}
    simulated = lexibot.simulate(game, 5, jobs=1, **settings)
    assert simulated["digest"][4] == lexibot.run(game, seed=4, **settings).digest


@pytest.mark.slow
def test_everyday_python_compiles_and_is_guarded():
    Path("rule.py").write_text(EVERYDAY_PYTHON)
    settings = {"rule": "rule.py", "rho": 0.5}
    (digest,) = lexibot.simulate("lexicon", 1, **settings)["digest"]
    assert lexibot.run("lexicon", **settings).digest == digest
    assert lexibot.run("lexicon", on="micropython", **settings).digest == digest
    # The checks ran with the defaults, so the simulator must catch these itself.
    for parameters, words in (
        ({"gain": 20000}, "line 37: stores 40,000"),
        ({"divisor": 0}, "line 37: fails with ZeroDivisionError"),
        ({"slip": 4}, "line 33: returns .*, which is out of range"),
    ):
        with pytest.raises(lexibot.BadInput, match=f"{words}.*with seed 0"):
            lexibot.simulate("lexicon", 1, parameters=parameters, **settings)


@pytest.mark.slow
def test_flashed_boards_play_it(tmp_path):
    with ExitStack() as stack:
        for name in ("a", "b"):
            stack.callback(DesktopBoard(tmp_path, name).unplug)
        lexibot.flash(all=True, rule=LEXICON)
        played = lexibot.run("lexicon", on="boards", rule=LEXICON)
    assert played.digest == lexibot.run("lexicon", robots=2, rule=LEXICON).digest


def test_parameters_reach_the_rule():
    usual = lexibot.run("lexicon", rule=LEXICON)
    assert lexibot.run("lexicon", rule=LEXICON, parameters={"step": 8191}).digest == usual.digest
    assert lexibot.run("lexicon", rule=LEXICON, parameters={"step": 900}).digest != usual.digest
    with pytest.raises(lexibot.BadInput, match="its own: step"):
        lexibot.run("lexicon", rule=LEXICON, parameters={"stride": 1})
    with pytest.raises(lexibot.BadInput, match="a rule of lexicon, not of oneway"):
        lexibot.run("oneway", rule=LEXICON)


def test_a_rule_loads_from_its_source_alone(tmp_path, monkeypatch):
    rule = user_rule(LEXICON)
    assert len(rule.wire_name) <= 26
    move_home(monkeypatch, tmp_path / "another machine")
    script = (
        "import sys, msgspec; from lexibot.rules import sources, spec;"
        "from lexibot.util import trust;"
        "rule = msgspec.json.decode(sys.argv[1], type=spec.RuleSpec);"
        "trust.assume(sources.passed_fact(rule.source)); print(rule.load()(2, 2).step)"
    )
    assert subprocess.check_output(
        [sys.executable, "-c", script, msgspec.json.encode(rule)]
    ).split() == [b"8191"]


def test_a_file_saved_on_windows_is_the_same_rule():
    Path("rule.py").write_text(LEXICON.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert user_rule("rule.py") == user_rule(LEXICON)


def test_a_source_is_checked_once_for_each_version_of_the_checker(monkeypatch):
    checks = []
    check_source = stages.check_source
    monkeypatch.setattr(stages, "check_source", lambda *a: checks.append(check_source(*a)))
    user_rule(LEXICON)
    user_rule(shutil.copy(LEXICON, "copy.py"))
    assert len(checks) == 1
    monkeypatch.setattr(sources, "CHECKER_VERSION", sources.CHECKER_VERSION + 1)
    user_rule(LEXICON)
    assert len(checks) == 2


def test_a_shared_log_runs_no_code_until_its_rule_is_checked(tmp_path, monkeypatch):
    whole = lexibot.run("lexicon", rule=LEXICON, log="whole.sqlite")
    with pytest.raises(KeyboardInterrupt):
        lexibot.study("lexicon", 1, rule=LEXICON, log="study", watcher=Interrupt())
    cut = "study/seed-0.sqlite"
    module = user_rule(LEXICON).wire_name
    move_home(monkeypatch, tmp_path / "someone else")
    monkeypatch.delitem(sys.modules, module)

    lexibot.report("whole.sqlite")
    lexibot.load("whole.sqlite")
    lexibot.export("whole.sqlite", "rule.py", "rule")
    lexibot.run("lexicon", start_from="whole.sqlite", max_rounds=1)
    for use, log in ((lexibot.verify, cut), (lexibot.resume, cut), (lexibot.resume_study, "study")):
        with pytest.raises(lexibot.BadInput, match="check-rule"):
            use(log)
    assert module not in sys.modules

    user_rule("rule.py")
    assert lexibot.verify("whole.sqlite").digest == whole.digest
    assert lexibot.resume(cut).digest == whole.digest


def test_a_log_cannot_name_a_module_to_import():
    lexibot.run("lexicon", rule="aco", log="run.sqlite", max_rounds=1)
    with closing(sqlite3.connect("run.sqlite")) as database, database:
        database.execute("UPDATE meta SET value = replace(value, 'lexicon.aco', 'rule_beside')")
        renew_checksums(database)
    Path("rule_beside.py").write_text("open('ran', 'w')")
    assert "damaged" in cli.refusal("verify", "run.sqlite")
    assert not Path("ran").exists()
