import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lexibot
from support import cli
from support.logs import AWKWARD_NAMES, AfterRounds, awkward_log, edit, rename_robots

SMALL = {"lexicon": {"signals": 5}, "oneway": {"states": 3, "signals": 4, "trials": 12}}


def exported(log, what):
    return list(csv.DictReader(io.StringIO(cli.lexibot("export", log, "--what", what).stdout)))


@pytest.mark.parametrize("game", SMALL)
def test_arrays_hold_the_log(game):
    run = lexibot.run(game, **SMALL[game])
    loaded = lexibot.load(run.log)
    with lexibot.RunLog(run.log) as log:
        assert loaded.rounds.tolist() == list(log.rounds())
        assert [row[:6] for row in loaded.exchanges.tolist()] == [e[:6] for e in log.exchanges()]
    assert loaded.outcome.digest == run.digest
    assert len(loaded.faults) == 0
    assert all(map(np.array_equal, loaded.tables, run.tables))
    if game == "oneway":
        assert loaded.exchanges["reward"].sum() == run.extras["goals"]


@pytest.mark.parametrize("game", SMALL)
def test_frames_and_csv_files_agree(game):
    log = lexibot.run(game, **SMALL[game]).log
    rename_robots(log, ['a,"b"', "größe"])
    edit(log, "INSERT INTO faults VALUES (1.5, 0, 'größe', 'lost', 'two\nlines')")
    loaded = lexibot.load(log)
    for what in ("exchanges", "rounds", "tables", "faults"):
        lexibot.export(log, "part.txt", what)
        from_csv = pd.read_csv("part.txt", keep_default_na=False, na_values={"guess": ""})
        from_csv = from_csv.fillna(-1)  # as arrays and frames hold "no guess"
        pd.testing.assert_frame_equal(loaded.frame(what), from_csv, check_dtype=False, atol=1e-6)


def test_a_run_in_progress_loads_as_far_as_it_has_come():
    for rounds in (0, 1):
        watcher = AfterRounds(rounds, lexibot.load)
        lexibot.run("lexicon", watcher=watcher)
        assert watcher.result.outcome is None
        assert len(watcher.result.frame()) == 40 * rounds
        assert len(watcher.result.tables) == 5


def test_no_guess_is_an_empty_cell():
    log = lexibot.run("lexicon").log
    edit(log, "UPDATE exchanges SET guess = -1 WHERE rowid = 1")
    assert [row["guess"] == "" for row in exported(log, "exchanges")[:2]] == [True, False]


def test_names_stay_text_in_csv():
    log = awkward_log()
    safe = {"'" * name.startswith("=") + name for name in AWKWARD_NAMES}
    rows = exported(log, "exchanges")
    assert {row[role] for row in rows for role in ("speaker_name", "listener_name")} == safe
    assert {row["name"] for row in exported(log, "tables")} == safe
    assert exported(log, "faults")[0]["detail"].startswith("'=1+1")


def test_a_part_that_the_log_lacks_is_refused():
    log = lexibot.run("lexicon").log
    for what, cause in {"round": "'rounds'", "rule": "built in", "links": "no links"}.items():
        with pytest.raises(lexibot.BadInput, match=cause):
            lexibot.export(log, "part.txt", what)
    with pytest.raises(lexibot.BadInput, match="'rounds'"):
        lexibot.load(log).frame("round")
    assert not Path("part.txt").exists()
