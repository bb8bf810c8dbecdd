"""Writes random rules in the Python that a rule may use.

A compile costs seconds, so one rule holds many cases, and the parameter `case` selects one. It
runs in `reset`, on the parameters `a` and `b`, and folds all that it computes into the table.
"""

import random
import re
import textwrap

EDGES = [0, 1, -1, 2, 3, -3, 7, 15, 29, 30, 31, 32, 33, 63, 64, 65, 255, 16384, 16385, 32767]
EDGES += [32768, -32768, 40000, 65535, 65536, 2**29, 2**30 - 1, -(2**30)]
OPERATORS = ["+", "-", "*", "//", "%", "**", "<<", ">>", "&", "|", "^"]
COMPARISONS = ["<", "<=", "==", "!=", ">", ">="]

# In these, E is an expression, S a mostly small one, B a boolean, O an operator, C a comparison,
# P a place to store in, and T a statement.
ATOMS = ["a", "b", "a", "b", "x", "yes", "no", "True", "False", "self.held", "self.FLAG", "LOW"]
PLACES = ["x", "yes", "self.held", "self.part.total", "self.short[S]", "self.long[S]"]
PLACES += ["self.table.cells[S]", "self.generator.state[S]", "self.topics[S]", "self.signal"]
BOOLEANS = ["yes", "no", "(E C E)", "(E C E C E)", "(not E)", "bool(E)", "(B & B)", "(B ^ B)"]
BOOLEANS += ["(B | B)", "(E in STEPS)", "(B not in (1, 5))", "(B and B)"]
EXPRESSIONS = ["(E O E)", "(E O S)", "(S O S)", "(B O B)", "(B O E)", "(E O B)"] * 2
EXPRESSIONS += ["(-E)", "(~E)", "(+E)", "(-B)", "(~B)", "abs(E)", "abs(B)", "int(E)", "int(B)", "B"]
EXPRESSIONS += [
    "min(E, E)",
    "max(B, E, E)",
    "min(B, B)",
    "(E and E)",
    "(E or B)",
    "(E if E else B)",
]
EXPRESSIONS += ["STEPS[S]", "STEPS[B]", "PAIRS[B][S]", "self.WEIGHTS[S]", "P", "max(STEPS)"]
EXPRESSIONS += [
    "(maybe(E) O E)",
    "(maybe(E) is None)",
    "(maybe(E) == E)",
    "twice(value=E)",
    "self.part.take(E)",
]
CALLS = ["self.generator.below(E)", "self.generator.wide_below(E)", "self.table.get(S, S)"]
CALLS += ["self.table.row_maximum(S)", "self.table.column_maximum(B)", "self.table.index(S, B)"]
CALLS += ["self.table.sole_best_in_row(S)", "self.table.best_in_column(S, self.generator)"]
CALLS += ["self.boltzmann.cooled(E, E)", "self.boltzmann.choose(self.table, S, E, self.generator)"]
CALLS += ["self.urns.draw(S, S, S, self.generator)", "self.urns.total(S, S, S)", "self.speak(S)"]
ORDERS = ["self.table.put(S, S, E)", "self.table.add(S, B, E)", "self.table.fill(E)"]
ORDERS += ["self.table.approach(S, S, E, E)", "self.table.approach(B, B, E, 9000, rounding=E)"]
ORDERS += ["self.table.scale_row(S, E)", "self.table.scale_column(B, E)", "self.table.fill(B)"]
ORDERS += ["self.table.shift_row(B, E)", "self.table.shift_column(S, E)", "self.adopt(S, S)"]
ORDERS += ["self.table.normalise_row(S)", "self.table.randomise(self.generator, E, E)"]
ORDERS += ["self.generator.seed(E, E)", "self.generator.permute(self.short)"]
ORDERS += ["self.table.copy_to(self.long, S)", "self.generator.copy_to(self.table.cells, S)"]
ORDERS += ["self.urns.balls[S] = E\nself.urns.reward(self.table, B, S)"]
ORDERS += ["self.rho = E\nsuper().spoke(B, S, E)"]
ORDERS += ["self.note(maybe(E))", "self.table.put(0, 0, maybe(E))", "self.held = maybe(E)"]
STATEMENTS = ["self.note(E)"] * 5 + ["P = E", "P = B", "P O= E", "P O= S", "P, P = E, E"]
STATEMENTS += ["x = P = E", "assert E", "if B:\n    raise ValueError('no')"]
STATEMENTS += ["if E:\n    late = E\nself.note(late)", "if B:\n    T\nelse:\n    T"]
STATEMENTS += ["for i in range(S % 9):\n    self.note(E O i)\nself.note(i)"]
STATEMENTS += ["for j in range(B, S % 9, -2):\n    self.note(j)\nelse:\n    T"]
STATEMENTS += ["for k in range(E):\n    if k > 3:\n        break\n    self.note(k)"]
STATEMENTS += ["y = S\nwhile y > 0:\n    y >>= 2\n    self.note(y)"]

TEMPLATE = """
from array import array
from lexicore.boltzmann import Boltzmann
from lexicore.rules.lexicon.aco import Rule as Aco
from lexicore.urns import Urns

LOW = -1073741824
STEPS = (5, -7, 0, 1)
PAIRS = ((1, 2), (3, 40000))

def maybe(value):
    if value & 3:
        return value >> 1

def twice(value=1):
    return value + value

class Part:
    def __init__(self):
        self.total = 0

    def take(self, value):
        self.total ^= value
        return self.total

class Rule(Aco):
    PARAMETERS = ("case", "a", "b")
    WEIGHTS = array("h", [1, -2, 32767])
    FLAG = True

    def __init__(self, meanings, signals):
        super().__init__(meanings, signals)
        self.case = -1
        self.a = self.b = self.held = self.noted = 0
        self.short = array("h", [0, -1, 300, 32767])
        self.long = array("i", [70000] * (meanings * signals + 2))
        self.part = Part()
        self.boltzmann = Boltzmann(signals)
        self.urns = Urns(meanings, signals)

    def note(self, value):
        self.noted = (self.noted * 31 + (value & 32767) + 7 * (value >> 15)) % 32749

    def reset(self):
        self.urns.reset(self.table)
        super().reset()
        self.learning = 0
{dispatch}
        self.note(self.held)
        self.note(self.part.total)
        for i in range(4):
            self.note(self.short[i])
            self.note(self.long[i])
        self.table.put(1, 1, self.noted if self.case >= 0 else 0)
        self.noted = 0
{cases}
"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def expand(self, form, depth):
        """Replace each capital letter that stands alone."""
        return re.sub(r"\b[BCEOPST]\b", lambda found: self.write(found[0], depth - 1), form)

    def write(self, kind, depth):
        pick, chance = self.random.choice, self.random.random()
        if kind == "S":
            kinds = ["0", "1", "1", "a", "b", "(E & 1)", "(E % 3)", "B"]
            return self.expand(pick(kinds[: 5 if depth <= 0 else None]), depth)
        if kind == "E" and (depth <= 0 or chance < 0.3):
            return pick(ATOMS) if self.random.random() < 0.8 else f"({pick(EDGES)})"
        if kind == "B" and depth <= 0:
            return pick(["yes", "no", "True", "(a > b)"])
        if kind == "T":
            return self.expand(pick(["self.note(E)", "P = E", "P O= S"]), depth + 1)
        forms = {"B": BOOLEANS, "C": COMPARISONS, "E": EXPRESSIONS, "O": OPERATORS, "P": PLACES}
        return self.expand(pick(forms[kind]), depth)

    def cases(self, count):
        """Statements and calls are dealt like cards, so that a wide rule has every one."""
        deck = STATEMENTS * 2 + ORDERS + [f"self.note({call})" for call in CALLS]
        self.random.shuffle(deck)
        return [self.expand(deck[k % len(deck)], 3) + "\nself.note(x ^ yes)" for k in range(count)]

    def value(self):
        pick = self.random.choice
        return pick(EDGES) if self.random.random() < 0.5 else pick([0, 1, 1, 2, -1])


def rule_with(cases):
    """The source of a rule whose parameter `case` selects one of these blocks of code."""
    dispatch = [
        f"        if self.case == {k}:\n            self.case{k}(self.a, self.b, 3, True, False)"
        for k in range(len(cases))
    ]
    methods = [
        f"\n    def case{k}(self, a, b, x, yes, no):\n{textwrap.indent(case, ' ' * 8)}"
        for k, case in enumerate(cases)
    ]
    return TEMPLATE.format(dispatch="\n".join(dispatch), cases="\n".join(methods))
