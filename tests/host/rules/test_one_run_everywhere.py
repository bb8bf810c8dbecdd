"""Generated rules give one run in CPython, the simulator and MicroPython, or fail on the host.

A robot gets no request that its twin has failed, so MicroPython plays what CPython finished.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest

import lexibot
import lexicore
from lexibot.boards.build import compiled
from lexibot.inputs.prepare import prepare
from lexibot.measures.outcome import outcome_of
from lexibot.rules.errors import BadRule
from support.generated_rules import Writer, rule_with

SETTINGS = {"rule": "rule.py", "robots": 2, "meanings": 3, "signals": 4, "max_rounds": 3}
WIDE_SEEDS = json.loads(os.environ.get("LEXIBOT_RULE_SEEDS", "[1]"))

ON_MICROPYTHON = """
import json, rule
for parameters in json.load(open("trials.json")):
    robot = rule.Rule(3, 4)
    for name in parameters:
        setattr(robot, name, parameters[name])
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


def in_micropython(trials):
    """With the kernels as machine code, as on a board."""

    def run(script):
        path = {**os.environ, "MICROPYPATH": ".:.frozen"}
        return subprocess.check_output([lexibot.find_micropython(), "-c", script], env=path)

    core = Path(lexicore.__file__).parent
    needed = [*core.glob("*.py"), *core.glob("rules/**/*.py")]
    sources = {path.relative_to(core.parent).as_posix(): path.read_bytes() for path in needed}
    mpy = int(run("import sys; print(sys.implementation._mpy)"))
    for name, code in compiled(sources, mpy).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(code)
    Path("trials.json").write_text(json.dumps(trials))
    return [json.loads(line) for line in run(ON_MICROPYTHON).splitlines()]


def compare(cases, trials):
    """Returns the trials that ran to their end."""
    Path("rule.py").write_text(rule_with(cases))
    finished, starts = [], []
    for trial in trials:
        about = f"{trial}\n{cases[trial['case']]}"
        try:
            started, expected = in_cpython(trial)
            finished.append(trial)
            starts.append(started)
        except BadRule as error:
            expected = f"line {error.line}"
        try:
            simulated = in_the_simulator(trial)
        except BadRule as error:
            simulated = f"line {error.line}" if "(with seed 0)" in str(error) else str(error)
        except lexibot.LexibotError as error:
            simulated = str(error)
        assert simulated == expected, about
    for trial, expected, found in zip(finished, starts, in_micropython(finished), strict=True):
        assert found == expected, f"{trial}\n{cases[trial['case']]}"
    return finished


@pytest.mark.parametrize(
    ("seed", "count"),
    [(0, 20), *(pytest.param(seed, 80, marks=pytest.mark.slow) for seed in WIDE_SEEDS)],
)
def test_a_generated_rule_gives_one_run_or_fails_everywhere(seed, count):
    writer = Writer(seed)
    trials = [
        {"case": case, "a": writer.value(), "b": writer.value()}
        for case in range(count)
        for _ in range(12)
    ]
    finished = compare(writer.cases(count), trials)
    assert 0.3 < len(finished) / len(trials) < 0.9
