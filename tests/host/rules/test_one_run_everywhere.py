"""Generated rules give one run in CPython, the simulator and MicroPython, or fail on the host.

A robot gets no request that its twin has failed, so MicroPython plays what CPython finished.
"""

import json
import os
import subprocess
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

import pytest

import lexibot
import lexicore
from lexibot.boards.build import compiled
from lexibot.inputs.prepare import prepare
from lexibot.measures.outcome import outcome_of
from lexibot.rules.errors import BadRule
from support.generated_rules import OPERATORS, Writer, rule_with
from tools import micropython32

SETTINGS = {"rule": "rule.py", "robots": 2, "meanings": 3, "signals": 4, "max_rounds": 3}
WIDE_SEEDS = json.loads(os.environ.get("LEXIBOT_RULE_SEEDS", "[1]"))

PRINT_MPY = "import sys; print(sys.implementation._mpy)"
ON_MICROPYTHON = """
import json, rule
for line in open("trials.txt"):
    robot = rule.Rule(3, 4)
    robot.case, robot.a, robot.b = map(int, line.split())
    try:
        robot.start(0, 2)
        print(list(robot.table.cells) + list(robot.generator.state))
    except Exception as error:
        print(json.dumps(repr(error)))
"""


def in_cpython(parameters):
    """The first robot as it starts, and the run's digest."""
    experiment = prepare("lexicon", {**SETTINGS, "parameters": parameters})
    game = experiment.build()
    game.start(0)
    robot = game.agents()[0]
    started = [*robot.table.cells, *robot.generator.state]
    while not game.over():
        game.play_round()
    tables = [bytes(agent.table.cells) for agent in game.agents()]
    return started, outcome_of(game, experiment.measures, tables).digest


def in_the_simulator(parameters):
    return lexibot.simulate("lexicon", 1, jobs=1, parameters=parameters, **SETTINGS)["digest"][0]


def write_for_micropython(trials, mpy):
    """The core as a board with this `_mpy` gets it: with machine code, where it runs that."""
    core = Path(lexicore.__file__).parent
    needed = [*core.glob("*.py"), *core.glob("rules/lexicon/*.py"), core / "rules/__init__.py"]
    sources = {path.relative_to(core.parent).as_posix(): path.read_bytes() for path in needed}
    for name, code in compiled(sources, mpy).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(code)
    lines = (f"{trial['case']} {trial['a']} {trial['b']}\n" for trial in trials)
    Path("trials.txt").write_text("".join(lines))
    Path("trials.py").write_text(ON_MICROPYTHON)


def on_the_desktop(trials):
    def run(*arguments):
        path = {**os.environ, "MICROPYPATH": ".:.frozen"}
        return subprocess.check_output([lexibot.find_micropython(), *arguments], env=path)

    write_for_micropython(trials, int(run("-c", PRINT_MPY)))
    return run("trials.py")


def on_32_bits(trials):
    write_for_micropython(trials, 0)
    return subprocess.check_output(micropython32.command(Path.cwd(), "trials.py"))


def trials_of(seed, count):
    """Write a rule of so many cases; yield each set of parameters, and its description."""
    writer = Writer(seed)
    cases = writer.cases(count)
    Path("rule.py").write_text(rule_with(cases))
    for case, _ in product(range(count), range(12)):
        trial = {"case": case, "a": writer.value(), "b": writer.value()}
        yield trial, f"{trial}\n{cases[case]}"


def assert_alike_on_micropython(trials, play):
    finished = []
    for trial, about in trials:
        with suppress(BadRule):
            finished.append((trial, about, in_cpython(trial)[0]))
    assert 0.3 < len(finished) / len(trials) < 0.9
    printed = play([trial for trial, _, _ in finished]).splitlines()
    for (_, about, expected), line in zip(finished, printed, strict=True):
        assert json.loads(line) == expected, about


def outcome(play):
    try:
        return play()
    except BadRule as error:
        return str(error).replace(" (with seed 0)", "")


@pytest.mark.parametrize(
    ("seed", "count"),
    [(0, 16), *(pytest.param(seed, 80, marks=pytest.mark.slow) for seed in WIDE_SEEDS)],
)
def test_a_generated_rule_gives_one_run_or_fails_everywhere(seed, count):
    assert_alike_everywhere(list(trials_of(seed, count)))


@pytest.mark.slow
def test_every_operator_at_the_edges():
    cases = [f"self.note(a {operator} b)" for operator in OPERATORS]
    Path("rule.py").write_text(rule_with(cases))
    edges = [0, 1, -1, -3, 30, 31, 32, 64, 65, 2**30 - 1, -(2**30)]
    trials = [{"case": k, "a": a, "b": b} for k, a, b in product(range(len(cases)), edges, edges)]
    assert_alike_everywhere([(trial, f"{trial} {cases[trial['case']]}") for trial in trials])


def assert_alike_everywhere(trials):
    for trial, about in trials:
        expected = outcome(lambda trial=trial: in_cpython(trial)[1])
        assert outcome(partial(in_the_simulator, trial)) == expected, about
    assert_alike_on_micropython(trials, on_the_desktop)


@pytest.mark.wasm
@pytest.mark.parametrize("seed", WIDE_SEEDS)
def test_with_a_boards_small_integers(seed):
    assert_alike_on_micropython(list(trials_of(seed, 240)), on_32_bits)


@pytest.mark.pico
def test_with_a_boards_machine_code(blank_pico):
    def on_a_pico(trials):
        pico = blank_pico()
        write_for_micropython(trials, int(pico.mpremote("exec", PRINT_MPY)))
        pico.mpremote("cp", "-r", "lexicore", "rule.py", "trials.txt", ":")
        return pico.mpremote("run", "trials.py")

    assert_alike_on_micropython(list(trials_of(WIDE_SEEDS[0], 80)), on_a_pico)
