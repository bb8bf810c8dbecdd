"""Each fault is named with its line, which the rules below mark with `# here`."""

import subprocess
import textwrap
from pathlib import Path

import pytest

import lexibot
import lexicore.rules
from lexibot.rules.errors import BadRule
from lexibot.rules.lookup import user_rule
from support import cli

CORE = Path(lexicore.__file__).parent
BUILT_IN = sorted(CORE.glob("rules/*/[!_]*.py"))
SPOKE = "def spoke(self, meaning, signal, won):"
LEARN = "def learn(self, seen, choice, reward, following):"


def write_rule(methods="", *, top="", init="", reset="", parent="Player"):
    """Each part is lines of code, with | for a line break."""

    def block(text, depth):
        return textwrap.indent(text.replace("|", "\n"), "    " * depth)

    source = f"""from array import array
from lexicore.learner import Learner
from lexicore.player import Player
{block(top, 0)}
class Rule({parent}):
    def __init__(self, rows, columns):
        super().__init__(rows, columns)
        self.count = 0
        self.cells = array("h", [0] * 8)
{block(init, 2)}
    def reset(self):
        super().reset()
        self.count = 0
        for i in range(8):
            self.cells[i] = 0
{block(reset, 2)}
{block(methods, 1)}
"""
    Path("rule.py").write_text(source, "utf-8")
    return next((n for n, line in enumerate(source.splitlines(), 1) if "# here" in line), None)


def assert_named(line, words, check=user_rule):
    with pytest.raises(BadRule, match=words) as caught:
        check("rule.py")
    assert line
    assert caught.value.line == line
    first, second = str(caught.value).splitlines()
    assert first.startswith(f"rule.py, line {line}: ")
    assert second.endswith("# here")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("self.count = int(meaning * 0.5)", "float"),
        ("self.count = meaning / 2", "float"),
        ("self.count = 2 ** (meaning - 1)", "float"),
        ("self.count = (self.table.get(meaning, signal) * 40000) >> 15", "31 bits"),
        ("self.count = (self.meanings * self.signals << 18) >> 18", "31 bits.*64x64"),
        ("self.count = self.generator.bits() & 0xFFFFFFFF", "31 bits"),
        ("self.count += 1 << 22", "31 bits"),
        ("self.count = self.generator.below(100000)", "overflows"),
        ("self.table.scale_row(meaning, 40000)", "overflows"),
        ("self.cells[signal] = 1", r"index \d+ is out of range: 0 to 7.*2x64"),
        ("self.count = self.cells[meaning % 8 - 1]", "index -1"),
        ("self.table.put(signal, meaning, 0)", "out of range.*3x7"),
        ("self.cells[0] += 1000", "stores 33,000"),
        ("self.table.cells[0] = -1", "stores -1"),
        ("self.count = len([meaning, signal])", "allocates a list"),
        ("self.count = len(self.cells[1:])", "allocates a slice"),
        ("pair = (meaning, signal)", "allocates a tuple"),
        ("self.count = divmod(meaning, 2)[0]", "allocates"),
        ("self.cells.append(1)", "allocates"),
        ('scratch = array("h")', "allocates a new array"),
        ("get = self.table.get", "allocates"),
        ("for i in range(0, 4, meaning + 1): pass", "allocates a range"),
        ("self.last = meaning", "outside"),
        ("Rule.VERSION = 2", "outside"),
        ("global total", "outside"),
        ("self.meanings = 3", "fixed"),
        ("self.count = None", "uses None where it needs an integer"),
        ("self.count = meaning.bit_length()", "would not run on a board"),
        ("print(meaning)", "cannot use on a board"),
        ("for cell in self.cells: pass", "would not compile"),
        ("if meaning > 99: self.count = typo", "typo is not defined"),
        ("self.count = 1 // meaning", "ZeroDivisionError"),
        ("while True: pass", "still running"),
        ("self.count = won is True", "use =="),
        ("self.count = 1 << meaning - 1", "shifts by -1"),
        ("self.count = 3 ** (meaning << 20)", "31 bits"),
        ("self.generator.state[0] = 65536", "stores 65,536"),
        ("self.topics[0] = self.meanings", "holds 0 to 1"),
        ("self.table.rows = 9", "fixed"),
        ("self.table.approach(0, 0, 0, 1, rounding=-1)", "overflows"),
        ("self.table.copy_to(self.cells, 5)", "index 8"),
        ("self.count = late; late = 1", "no value yet"),
        ("assert won", "AssertionError"),
        ("self.count = = 1", "not Python"),
    ],
)
def test_a_fault_while_learning(body, words):
    assert_named(write_rule(f"{SPOKE}|    {body}  # here"), words)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"top": "import random  # here"}, "self.generator"),
        ({"top": "from __future__ import annotations  # here"}, "on a board"),
        ({"top": "from lexicore import const|A = 1|B = const(A)  # here"}, "on a board"),
        ({"top": "RATE = int(0.3 * 32768)  # here"}, "float"),
        ({"top": "SEEN = [0]", "methods": f"{SPOKE}|    SEEN[0] = 1  # here"}, "outside"),
        (
            {"methods": f'ALL = array("h", [0])|{SPOKE}|    self.ALL[0] = 1  # here'},
            "all robots would share",
        ),
        (
            {"top": "def pair(a):|    return [a]  # here", "methods": f"{SPOKE}|    pair(1)"},
            "allocates",
        ),
        ({"init": "self.seen = [0] * rows  # here"}, "state is integers"),
        ({"init": 'self.seen = array("B", [0])  # here'}, "state is integers"),
        ({"init": 'self.seen = array("h", [0]) * rows  # here'}, "a board cannot"),
        ({"init": "self.entries = self.table.cells  # here"}, "shared"),
        ({"top": 'A = array("h", [0])', "init": "self.a = A  # here"}, "shared"),
        ({"init": "self.wins = 0  # here", "methods": f"{SPOKE}|    self.wins += 1"}, "in reset"),
        ({"init": 'self.topics = array("h", [0])  # here'}, "the core's own"),
        ({"init": 'self.generator.state = array("i", [0])  # here'}, "the core's own"),
        ({"parent": "Learner", "init": "self.step = 5  # here"}, "name of a method"),
        ({"init": "self.count = (1, 2)[::-1][0]  # here"}, "only to a list"),
        ({"init": "self.count = sorted([1], key=abs)[0]  # here"}, "differs on a board"),
        ({"top": "HUGE = 10**10**9  # here"}, "31 bits"),
        ({"methods": 'UNSAVED = ("count",)  # here'}, "the core's own"),
        ({"init": "self.signals = 99  # here"}, "the core's own"),
        ({"top": "N = [0]", "init": "N[0] += 1|self.n = N[0]  # here"}, "built before"),
        ({"methods": "def listen(self, signal):  # here|    return 99"}, "is no hook"),
        ({"methods": "choose_signal = lambda self, m: 99  # here"}, "with def"),
        ({"top": "from lexicore.table import scale  # here"}, "cannot import"),
        ({"top": "from lexicore import kernels  # here"}, "cannot import"),
        ({"methods": 'PARAMETERS = ("rate",)  # here'}, "must set self.rate"),
        ({"methods": 'PARAMETERS = ("count")  # here'}, "tuple"),
        ({"methods": "def spoke(self, a, b):  # here|    pass"}, "meaning, signal, won"),
        ({"methods": "def spoken(self, a, b, c):  # here|    pass"}, "nearest hook is spoke"),
        (
            {"methods": "def choose_signal(self, meaning):|    return meaning  # here"},
            "out of range: 0 to 2.*7x3",
        ),
        ({"methods": "def choose_meaning(self, signal):  # here|    pass"}, "returns None"),
        ({"methods": "def choose_topic(self, turn):|    return turn - 1  # here"}, "returns -1"),
        (
            {"methods": "def signal_for(self, m):  # here|    return self.generator.below(2)"},
            "scoring must only read",
        ),
        (
            {"parent": "Learner", "methods": "def choose(self, seen):|    return -1  # here"},
            "out of range",
        ),
        (
            {"parent": "Learner", "methods": f"{LEARN}|    self.table.get(following, 0)  # here"},
            "out of range",
        ),
        (
            {"parent": "Learner", "methods": f"{LEARN}|    self.cells[0] = reward - 2  # here"},
            "stores -32,769",
        ),
    ],
)
def test_a_fault_elsewhere(parts, words):
    assert_named(write_rule(**parts), words)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("self.count = max(self.cells)", r'knows no max\(array\("h"\)\)'),
        ("if meaning > 99: self.tabel.fill(0)", "tabel is neither"),
        ("if meaning: self.spoke(meaning - 1, signal, won)", "recursive"),
    ],
)
def test_what_numba_cannot_compile(body, words):
    assert_named(write_rule(f"{SPOKE}|    {body}  # here"), words, lexibot.check_rule)


def test_building_a_robot_may_allocate():
    write_rule(
        top="def squares(n):|    return [i * i for i in range(n)]",
        init='self.squares = array("h", squares(rows)[::-1])',
    )
    assert user_rule("rule.py").load()(3, 3).squares.tolist() == [4, 1, 0]


@pytest.mark.parametrize("path", BUILT_IN, ids=lambda path: f"{path.parent.name}.{path.stem}")
def test_every_built_in_rule_passes(path):
    # With the urns' own code in the file, the checks reach into it.
    source = path.read_text("utf-8").replace(
        "from lexicore.urns import Urns", (CORE / "urns.py").read_text("utf-8")
    )
    Path("rule.py").write_text(source, "utf-8")
    assert user_rule("rule.py").source == source


def test_text_that_fails_is_never_run():
    line = write_rule(top='import pathlib  # here|pathlib.Path("ran").touch()')
    assert_named(line, "imports pathlib")
    assert not Path("ran").exists()


def test_the_command_refuses_in_two_lines():
    line = write_rule(f"{SPOKE}|    self.count = 0.5  # here")
    assert f"line {line}: uses a float" in cli.refusal("check-rule", "rule.py")
    assert f"line {line}: uses a float" in cli.refusal("run", "lexicon", "--rule", "rule.py")
    Path("empty.py").touch()
    assert "class named Rule" in cli.refusal("check-rule", "empty.py")
    assert "cannot read" in cli.refusal("check-rule", "missing.py")


def test_what_passes_allocates_nothing_on_micropython():
    """The forms that the checker lets through, with the heap locked."""
    write_rule(
        f"{SPOKE}|    super().spoke(meaning, signal, won)|    meaning, signal = signal, meaning"
        "|    for i in range(7, -1, -2):|        self.cells[i] = abs(min(meaning, signal, i))"
        "|    self.count = STEPS[int(won)] + int(signal in (0, 1)) + self.twice(value=3)"
        "|def twice(self, value=1):|    return value * 2",
        top="STEPS = (1, 2)",
    )
    user_rule("rule.py")
    script = (
        f"import sys, micropython; sys.path.append({str(CORE.parent)!r}); import rule\n"
        "def play(player):\n"
        "    micropython.heap_lock(); player.spoke(1, 2, True); micropython.heap_unlock()\n"
        "    print(player.count)\n"
        "play(rule.Rule(4, 4))"
    )
    done = subprocess.run([lexibot.find_micropython(), "-c", script], capture_output=True)
    assert done.stdout.split() == [b"9"], done


def test_an_init_that_forgets_its_parent():
    lines = ["from lexicore.player import Player", "class Rule(Player):"]
    lines += ["    def __init__(self, rows, columns):  # here", "        self.count = 0"]
    Path("rule.py").write_text("\n".join(lines))
    assert_named(3, "must first call super")


def test_a_file_that_rule_would_not_take_is_refused_before_it_runs():
    write_rule()
    Path("rule.py").rename("rule.txt")
    with pytest.raises(lexibot.BadInput, match=r"ends in \.py; rename rule\.txt"):
        lexibot.check_rule("rule.txt")
