"""Damage to a log is named, and never changes a result."""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pytest

import lexibot
from lexibot.runlog import checkpoint
from support import cli
from support.damage import LOG_USES, trials
from support.logs import AfterRounds, edit

SETTINGS = lexibot.Lexicon(rule="aco", robots=3, noise=0.1, seed=2)


def interrupt(log):
    raise KeyboardInterrupt


def unfinished(log):
    with suppress(KeyboardInterrupt):
        lexibot.run(SETTINGS, log=log, watcher=AfterRounds(3, interrupt))
    return log


@pytest.mark.parametrize("make", [unfinished, lambda log: lexibot.run(SETTINGS, log=log)])
def test_no_damage_changes_a_result(make):
    make("sound/log")
    assert set(trials("sound", "log", LOG_USES, 40)) == {"same", "refused"}


def test_no_damage_to_its_plan_changes_a_study():
    lexibot.study(SETTINGS, 2, log="sound")
    Path("sound/seed-3.sqlite").unlink()
    uses = {"resume": lambda folder: lexibot.resume_study(folder).summary()}
    assert set(trials("sound", "study.json", uses, 60)) == {"refused"}


def test_a_study_plays_a_damaged_run_again():
    before = lexibot.study(SETTINGS, 2, log="study")
    before.runs[0].log.write_bytes(before.runs[0].log.read_bytes()[:9000])
    with pytest.warns(lexibot.Notice, match="seed-2.sqlite is damaged"):
        assert lexibot.resume_study("study") == before


@pytest.mark.parametrize("command", ["export", "report"])
def test_a_cut_log_is_called_damaged(command):
    Path("cut").write_bytes(lexibot.run(SETTINGS).log.read_bytes()[:2000])
    assert "damaged" in cli.refusal(command, "cut")


def test_a_damaged_checkpoint_is_replaced_by_a_replay():
    edit(unfinished("log"), "UPDATE checkpoint SET state = zeroblob(length(state)) WHERE robot = 1")
    with pytest.warns(lexibot.Notice, match="checkpoint of log is damaged"):
        assert lexibot.resume("log").digest == lexibot.run(SETTINGS).digest


def test_a_checkpoint_that_lacks_an_integer_is_replaced_by_a_replay(monkeypatch):
    places = checkpoint._places
    with monkeypatch.context() as patch:
        patch.setattr(
            checkpoint, "_places", lambda *a: (p for p in places(*a) if p[0] != "exchanges")
        )
        unfinished("log")
    assert lexibot.resume("log").exchanges == lexibot.run(SETTINGS).exchanges


def test_a_column_that_a_log_lacks_is_empty_until_the_run_goes_on():
    edit(unfinished("log"), "ALTER TABLE exchanges DROP COLUMN heard")
    assert set(lexibot.load("log").exchanges["heard"]) == {-1}
    assert lexibot.verify("log").rounds == 3
    assert lexibot.resume("log").digest == lexibot.verify("log").digest
    assert lexibot.load("log").exchanges["heard"].min() == 0


KILLED = """
import os, lexibot
class Kill(lexibot.Watcher):
    def round_ended(self, played):
        if played.round == 2:
            os._exit(0)
lexibot.run("lexicon", rule="aco", robots=3, noise=0.1, seed=2, log="log", watcher=Kill())
"""


def test_a_killed_run_needs_its_wal_until_any_sqlite_has_folded_that_in():
    subprocess.run([sys.executable, "-c", KILLED], check=True)
    Path("alone").mkdir()
    shutil.copy("log", "alone")
    for use in LOG_USES.values():
        with pytest.raises(lexibot.BadInput, match="log-wal, is missing"):
            use(Path("alone"))
    shutil.copy("log-wal", "alone")
    assert lexibot.verify("alone/log").rounds == 3
    with closing(sqlite3.connect("log")) as database:
        assert database.execute("SELECT count(*) FROM rounds").fetchone() == (3,)
    assert not Path("log-wal").exists()
    with pytest.warns(lexibot.Notice, match="has not ended; it holds 3 rounds"):
        lexibot.run(SETTINGS, start_from="log")
    assert lexibot.resume("log").digest == lexibot.run(SETTINGS).digest


def test_no_run_starts_from_a_log_without_rounds():
    with suppress(KeyboardInterrupt):
        lexibot.run(SETTINGS, log="log", watcher=AfterRounds(0, interrupt))
    with pytest.raises(lexibot.BadInput, match="holds no round"):
        lexibot.run(SETTINGS, start_from="log")


READ_ONLY = """
import os, lexibot
lexibot.verify("log"), lexibot.load("log")  # imports all that is needed, while it may
os.chdir("shelf")
if os.getuid() == 0:  # for whom no folder is read-only
    os.setuid(65534)
print(lexibot.verify("log").rounds, len(lexibot.load("log").rounds))
"""


@pytest.mark.posix
@pytest.mark.parametrize("state", ["killed", "folded", "closed"])
def test_a_log_opens_in_a_read_only_folder(state):
    subprocess.run([sys.executable, "-c", KILLED], check=True)
    if state != "killed":
        with closing(sqlite3.connect("log")) as database:
            database.execute(f"PRAGMA journal_mode = {'WAL' if state == 'folded' else 'DELETE'}")
    with tempfile.TemporaryDirectory() as shelf:  # anyone can reach it, unlike the test's folder
        for file in {*Path().glob("log*")} - {Path("log-shm")}:
            shutil.copy(file, shelf)
        Path("shelf").symlink_to(shelf)
        Path(shelf).chmod(0o555)
        assert subprocess.check_output([sys.executable, "-c", READ_ONLY]).split() == [b"3", b"3"]


def test_a_log_that_sql_has_rearranged_still_opens_and_one_that_it_has_edited_does_not():
    run = lexibot.run(SETTINGS)
    with closing(sqlite3.connect(run.log, isolation_level=None)) as database:
        database.executescript("CREATE INDEX mine ON exchanges (speaker); VACUUM;")
        assert lexibot.verify(run).digest == run.digest
        database.execute("UPDATE exchanges SET latency = 0 WHERE rowid = 9")
    with pytest.raises(lexibot.BadInput, match="exchanges fails its checksum"):
        lexibot.load(run)
