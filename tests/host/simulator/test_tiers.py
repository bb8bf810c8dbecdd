"""Code for any size and code for one size: the same runs, and each only where it repays."""

import os
import shutil
from pathlib import Path

import numba
import numpy as np
import pytest

import lexibot
from lexibot.inputs.prepare import prepare
from lexibot.measures.outcome import outcome_of
from lexibot.simulator import compilers
from lexibot.simulator.engine import Engine, _play
from lexibot.simulator.jit import cache, compiler
from lexibot.simulator.jit.layout import layout_of
from lexibot.simulator.jit.tiers import REPAYING_SECONDS, WANTED_SECONDS, Tiers
from support import cli

MY_RULE = Path(__file__).parents[3] / "examples" / "my_rule.py"


def digest_in_python(experiment, seed):
    game = experiment.build()
    game.start(seed)
    while not game.over():
        game.play_round()
    tables = [bytes(agent.table.cells) for agent in game.agents()]
    return outcome_of(game, experiment.measures, tables).digest


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    cache.folder().mkdir(parents=True)
    compiler.compiled.cache_clear()
    yield
    compiler.compiled.cache_clear()


def new_tiers(meanings=4):
    return Tiers(_play, prepare("lexicon", {"rule": "aco", "meanings": meanings}).build())


@pytest.mark.parametrize("rho", [0, 0.7])  # the first leaves many ties
def test_lines_of_every_length_play_as_in_python(rho):
    for meanings in [*range(2, 19), *range(23, 63, 3), 63]:
        sizes = {
            "meanings": meanings,
            "signals": meanings + meanings % 3 + (meanings == 63),
            "robots": 2,
        }
        experiment = prepare("lexicon", {"rule": "aco", "rho": rho, "max_rounds": 30, **sizes})
        (digest,) = Engine(experiment).play(range(5, 6)).records["digest"]
        assert digest.decode() == digest_in_python(experiment, 5), meanings


def test_a_users_rule_has_one_layout_for_any_size():
    games = [prepare("lexicon", {"rule": MY_RULE, "meanings": n}).build() for n in (2, 40)]
    assert len({layout_of(game, any_size=True) for game in games}) == 1


def test_a_size_is_wanted_soon_but_waited_for_only_after_long_play(empty_cache):
    choice = new_tiers()
    assert choice.layout != choice.sized
    assert not choice.repays(WANTED_SECONDS / 2)
    assert not choice.wanted()
    assert not choice.repays(WANTED_SECONDS)
    assert choice.wanted()
    assert not new_tiers(5).wanted()
    assert choice.repays(REPAYING_SECONDS)


def test_short_jobs_add_up_across_processes_for_their_size_alone(empty_cache):
    for _ in range(REPAYING_SECONDS):
        choice = new_tiers()
        assert choice.layout != choice.sized
        assert not any([choice.repays(0.5), choice.repays(0.5)])
        compiler.compiled.cache_clear()
    assert new_tiers().layout == new_tiers().sized
    assert new_tiers(5).layout != new_tiers(5).sized


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("lexicon", {"rule": "aco", "rho": 0, "meanings": 7, "signals": 11, "max_rounds": 20}),
        ("lexicon", {"rule": "aco", "mix": {MY_RULE: 2}, "meanings": 3, "signals": 20}),
        ("lexicon", {"rule": "naming", "meanings": 1, "signals": 4, "robots": 9}),
        ("oneway", {"rule": "q", "trials": 50}),
    ],
)
def test_a_job_that_specialises_on_its_way_gives_the_same_runs(game, settings, monkeypatch):
    any_size = lexibot.simulate(game, 3000, **settings)
    monkeypatch.setattr(Tiers, "repays", lambda self, *_: self.layout is not self.sized)
    switching = lexibot.simulate(game, 3000, **settings)
    choice = Tiers(_play, switching.experiment.build())
    assert choice.layout == choice.sized
    sized = lexibot.simulate(game, 3000, **settings)
    assert np.array_equal(any_size.records, switching.records)
    assert np.array_equal(any_size.records, sized.records)
    assert sized["digest"][2999] == digest_in_python(sized.experiment, 2999)


@pytest.mark.slow
def test_another_process_compiles_a_wanted_size_and_play_goes_on_with_it(
    empty_cache, compilations, monkeypatch
):
    monkeypatch.setattr(compilers, "_SPECIALISERS", started := {})
    monkeypatch.setattr(os, "setpriority", lambda *_: None, raising=False)  # no core may be idle
    engine = Engine(prepare("oneway", {"rule": "win-stay", "trials": 20}))
    before = lexibot.simulate("oneway", 9, rule="win-stay", trials=20)
    assert not started
    engine.tiers.repays(2 * WANTED_SECONDS)
    compilations.clear()
    for _ in range(2):
        lexibot.simulate("oneway", 9, rule="win-stay", trials=20)
    assert [process.wait() for process in started.values()] == [0]
    engine.play_for(0, range(1))
    assert engine.tiers.layout is engine.tiers.sized
    assert np.array_equal(engine.play(before.experiment.seeds(9)).records, before.records)
    assert not compilations


@pytest.mark.slow
def test_a_rules_own_table_may_be_longer_than_any_robots():
    Path("long.py").write_text(
        "from lexicore.learner import Learner\n"
        "from lexicore.table import Table\n"
        "class Rule(Learner):\n"
        "    def __init__(self, inputs, outputs):\n"
        "        super().__init__(inputs, outputs)\n"
        "        self.long = Table(1, 100)\n"
        "    def reset(self):\n"
        "        self.long.put(0, 70, 5)\n"
        "        self.table.fill(self.long.best_in_row(0, self.generator))\n"
    )
    experiment = prepare("oneway", {"rule": "long.py", "trials": 1})
    assert set(Engine(experiment).history(0)[0]) == {70}


@pytest.mark.slow
def test_a_sweeps_rules_are_compiled_side_by_side(empty_cache, compilations):
    shutil.copy(MY_RULE.with_name("my_oneway_rule.py"), "mine.py")
    Path("two.toml").write_text('game = "oneway"\nrule = ["urns", "mine.py"]\nstates = [2, 3]')
    sweep = lexibot.sweep("two.toml", runs=1, jobs=2, trials=5)
    names = {event.data["dispatcher"].py_func.__qualname__ for _, event in compilations}
    assert len([name for name in names if name.startswith("_play_")]) == 1  # here
    assert len(list(cache.folder().glob("*.code"))) == 2
    run = cli.lexibot_json("run", "oneway", "--rule", "mine.py", "--states", 3, "--trials", 5)
    assert sweep["digest"][3] == run["digest"]
