"""`replay` shows a logged run again."""

import shutil
import time
from pathlib import Path

import pytest

import lexibot
from lexibot.rules.spec import built_in
from support import cli
from support.logs import AfterRounds, edit

ROOT = Path(__file__).parents[3]


class Noting(lexibot.Watcher):
    pauses = True

    def started(self, scene):
        self.scene, self.exchanges, self.rounds, self.faults = scene, [], [], []

    def exchanged(self, exchange):
        self.exchanges.append((exchange[:-2], self.scene.efficiency(), self.scene.choices()))

    def round_ended(self, played):
        assert self.scene.efficiency() == played.efficiency
        self.rounds.append((played, self.scene.choices()))

    def faulted(self, fault):
        self.faults.append(fault)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("lexicon", {"topology": "ring", "noise": 0.1, "newcomers": 1, "feedback": "pointing"}),
        ("lexicon", {"robots": 4, "on": "micropython"}),
        ("oneway", {"world": "gym:FrozenLake-v1", "trials": 10}),
    ],
)
def test_a_watcher_sees_what_it_saw_in_the_run(game, options):
    run = lexibot.run(game, watcher=(live := Noting()), log="a.sqlite", **options)
    assert run.digest == lexibot.run(game, log="b.sqlite", **options).digest
    assert lexibot.replay(run, watcher=(again := Noting())) == run
    assert (again.exchanges, again.rounds) == (live.exchanges, live.rounds)
    assert not Path("runs").exists()


def test_a_log_whose_rule_has_changed_is_shown_round_by_round(monkeypatch):
    run = lexibot.run("lexicon", rule="aco", watcher=(live := Noting()))
    edit(run.log, "INSERT INTO faults VALUES (0, 1, 'robot-2', 'reboot', '')")
    monkeypatch.setattr(built_in("lexicon")["aco"], "VERSION", 99)
    with pytest.warns(lexibot.Notice, match="only once a round"):
        assert lexibot.replay(run, watcher=(again := Noting())) == run
    assert again.rounds == live.rounds
    assert [e[0] for e in again.exchanges] == [e[0] for e in live.exchanges]
    assert [fault.robot for fault in again.faults] == ["robot-2"]


@pytest.mark.slow
def test_an_unfinished_log_is_shown_as_far_as_it_goes():
    def interrupt(log):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lexibot.run("lexicon", log="a.sqlite", watcher=AfterRounds(1, interrupt))
    began = time.monotonic()
    told = cli.lexibot("replay", "a.sqlite", "--pace", 0.01).stderr
    assert time.monotonic() - began > 0.4
    assert told.count(" sends signal ") == 40
    assert "has not ended" in told
    assert "Logging" not in told


@pytest.mark.slow
def test_a_run_of_a_study_is_chosen_by_its_seed():
    shutil.copytree(ROOT / "tests/fixtures/format-1/study", "s")
    assert cli.lexibot_json("replay", "s", "--seed", 0)["digest"] == "279d7b28a3ab5357"
    with pytest.raises(lexibot.BadInput, match="--seed from 0 to 2"):
        lexibot.replay("s")


def test_options_that_do_not_suit_the_path_are_refused():
    log = lexibot.run("lexicon").log
    for options in ({"on": "boards"}, {"seed": 0}, {"log": "b.sqlite"}):
        with pytest.raises(lexibot.BadInput, match="only shown again"):
            lexibot.replay(log, **options)
    with pytest.raises(lexibot.BadInput, match="both its --cell and its --seed"):
        lexibot.replay(ROOT / "tests/fixtures/format-2/rho.sweep", seed=0)
