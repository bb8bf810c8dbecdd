"""Changing links, priors and turnover go with each other, and with all that a run can do."""

import pytest

import lexibot
from support.fixtures import FOLDER
from support.worlds import EXAMPLES

TEAM = {"rule": "aco", "robots": 4, "max_rounds": 14, "seed": 5, "noise": 0.05, "replace_every": 3}
CONDITIONS = {
    "arena": {"topology": "arena", "range": 0.5, "feedback": "pointing", "committed": 1},
    "contacts": {"topology": FOLDER / "contacts.csv", "priors": "5,1,1,1", "newcomers": 1},
}
every_condition = pytest.mark.parametrize("condition", CONDITIONS.values(), ids=CONDITIONS)


class StopAt(lexibot.Watcher):
    def __init__(self, number):
        self.number = number

    def round_ended(self, played):
        if played.round == self.number:
            raise KeyboardInterrupt


def results(run):
    return run.summary() | {"log": None}


@every_condition
def test_a_run_that_is_interrupted_again_and_again_ends_as_one_that_is_not(condition):
    with pytest.raises(KeyboardInterrupt):
        lexibot.run("lexicon", log="cut.sqlite", watcher=StopAt(2), **TEAM, **condition)
    for number in (4, 11):
        with pytest.raises(KeyboardInterrupt):
            lexibot.resume("cut.sqlite", watcher=StopAt(number))
    resumed = lexibot.resume("cut.sqlite")
    assert results(resumed) == results(lexibot.run("lexicon", **TEAM, **condition))
    assert lexibot.verify(resumed).digest == resumed.digest


@every_condition
def test_robots_on_a_radio_play_the_same_run(condition):
    by_radio = lexibot.run("lexicon", on="micropython", link="udp", **TEAM, **condition)
    assert results(by_radio) == results(lexibot.run("lexicon", **TEAM, **condition))


@pytest.mark.slow
def test_a_team_that_mixes_in_a_users_rule_has_the_same_results_in_the_simulator():
    settings = (
        TEAM | CONDITIONS["contacts"] | {"mix": {EXAMPLES / "my_rule.py": 2}, "max_rounds": 90}
    )
    simulated = lexibot.simulate("lexicon", 3, jobs=1, **settings | {"seed": 3})
    for name, value in lexibot.run("lexicon", **settings).summary().items():
        if name != "log":
            assert simulated[name][2] == (-1 if value is None else value), name
