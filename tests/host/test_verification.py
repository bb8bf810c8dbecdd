"""A long log is verified in compiled code, with the verdict that Python gives."""

import shutil
from pathlib import Path

import pytest

import lexibot
from lexibot import verification
from lexibot.simulator import fast_forward
from support.logs import AfterRounds, alter_experiment, edit

EXAMPLES = Path(__file__).parents[2] / "examples"
TEAM = {"rule": "aco", "robots": 6, "noise": 0.05, "newcomers": 1, "patience": 20, "max_rounds": 40}
GUIDED = {"rule": "q", "noise": 0.05, "trials": 60, "max_steps": 50}
EDITS = [
    "UPDATE exchanges SET heard = heard + 1 WHERE rowid = 1",
    "UPDATE exchanges SET signal = signal + 65536 WHERE rowid = 700",
    "UPDATE exchanges SET signal = signal + 0.5 WHERE rowid = 700",
    "UPDATE exchanges SET signal = NULL WHERE rowid = 700",
    "UPDATE exchanges SET signal = 'x' WHERE rowid = 700",
    "UPDATE exchanges SET signal = x'00' WHERE rowid = 700",
    "DELETE FROM exchanges WHERE rowid = 900",
    "DELETE FROM exchanges WHERE rowid = (SELECT max(rowid) FROM exchanges)",
    "INSERT INTO exchanges SELECT * FROM exchanges WHERE rowid = 5",
    "INSERT INTO exchanges (rowid, signal) VALUES (0, 1)",
    "UPDATE exchanges SET rowid = rowid + 100000 WHERE rowid > 800",  # which changes nothing
    "UPDATE rounds SET round = 3 WHERE round = 30",
    "UPDATE rounds SET exchanges = exchanges + 1 WHERE round = 30",
    "UPDATE rounds SET exchanges = 1",
    "UPDATE rounds SET successes = successes + 1 WHERE round = 30",
    "UPDATE rounds SET efficiency = efficiency - 1e-9 WHERE round = 30",
    "UPDATE rounds SET ending = 'lost' WHERE round = 30",
    "DELETE FROM rounds WHERE round > 35",
    "INSERT INTO rounds SELECT * FROM rounds WHERE round = 30",
    "UPDATE history SET cells = zeroblob(length(cells)) WHERE robot = 1 AND rounds > 2",
    "UPDATE history SET cells = substr(cells, 3) WHERE robot = 1 AND rounds > 2",
    "DELETE FROM history WHERE rounds > 2",
    "UPDATE final_tables SET cells = zeroblob(length(cells))",
    "UPDATE meta SET value = json_set(value, '$.digest', 'a') WHERE key = 'outcome'",
]


@pytest.fixture
def verdicts(monkeypatch):
    """Verifies in Python and then compiled; gives the verdict and the rounds that were skipped."""
    monkeypatch.setattr(fast_forward, "STRIDE_ENTRIES", 1000)  # a few rounds
    skipped, forward = [], fast_forward.fast_forward

    def noting(log, game):
        forward(log, game)
        skipped.append(game.rounds)

    def verdict(log, worth_compiling):
        monkeypatch.setattr(verification, "WORTH_COMPILING", worth_compiling)
        try:
            return lexibot.verify(log)
        except lexibot.LexibotError as error:
            return str(error)

    def verdicts(log):
        found = verdict(log, 10**9)
        assert verdict(log, 0) == found
        return found, skipped.pop()

    monkeypatch.setattr(fast_forward, "fast_forward", noting)
    return verdicts


@pytest.mark.slow
@pytest.mark.parametrize(("game", "options"), [("lexicon", TEAM), ("oneway", GUIDED)])
def test_every_change_is_named_as_python_names_it(game, options, verdicts):
    run = lexibot.run(game, **options)
    assert verdicts(run) == (lexibot.Verified(run.rounds, run.exchanges, run.digest), run.rounds)
    columns = lexibot.load(run).exchanges.dtype.names[:-2]
    each_column = [f"UPDATE exchanges SET {c} = {c} - 1 WHERE rowid = 999" for c in columns]
    for number, statement in enumerate([*each_column, *EDITS]):
        edit(log := shutil.copy(run, f"{number}.sqlite"), statement)
        found, skipped = verdicts(log)
        assert isinstance(found, str) != ("rowid + 100000" in statement), statement
        if statement in each_column:
            assert "in exchange 998:" in found
            assert skipped  # Python took over from the stride with the mismatch


def test_an_unfinished_log_is_verified_as_far_as_it_goes(verdicts):
    lexibot.run("lexicon", watcher=(watcher := AfterRounds(7, verdicts)), **TEAM)
    assert watcher.result == (lexibot.Verified(7, 7 * 60, None), 7)


def test_settings_that_compiled_code_would_trust_are_left_to_python(verdicts):
    run = lexibot.run("lexicon", topology="ring", **TEAM)
    alter_experiment(run, "links[0]", [0, -2])
    assert verdicts(run)[1] == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "options"),
    [
        (
            "lexicon",
            {"topology": "arena", "priors": "5,1,1,1", "replace_every": 9, "max_rounds": 99},
        ),
        ("lexicon", {"rule": str(EXAMPLES / "my_rule.py"), "mix": "aco=2", "committed": 1}),
        ("oneway", {"world": str(EXAMPLES / "maze.txt"), "trials": 30}),
    ],
)
def test_other_runs_are_compiled_to_their_end(game, options, verdicts):
    run = lexibot.run(game, **options)
    assert verdicts(run) == (lexibot.Verified(run.rounds, run.exchanges, run.digest), run.rounds)
