"""A new log takes no name that is in use."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import lexibot


@pytest.mark.parametrize(
    "start", [lambda: lexibot.run("lexicon").log, lambda: lexibot.study("lexicon", 1).folder]
)
def test_runs_that_start_in_the_same_second_all_run(start, monkeypatch):
    monkeypatch.setattr(time, "strftime", lambda format: "now")
    with ThreadPoolExecutor(4) as pool:
        paths = {future.result() for future in [pool.submit(start) for _ in range(4)]}
    assert len(paths) == 4
    assert set(Path("runs").iterdir()) == paths


@pytest.mark.parametrize("ending", ["-new", "-wal", "-shm", "-journal", "-lock"])
def test_a_users_file_with_the_name_of_a_side_file_is_kept(ending):
    mine = Path(f"log{ending}")
    mine.write_text("my notes")
    if ending == "-new":
        lexibot.run("lexicon", log="log")
    else:
        with pytest.raises(lexibot.BadInput, match=mine.name):
            lexibot.run("lexicon", log="log")
    assert mine.read_text() == "my notes"


@pytest.mark.parametrize("name", ["a.sqlite-wal", "a.sqlite-lock", "a.csv"])
def test_a_log_is_not_named_like_another_kind_of_file(name):
    with pytest.raises(lexibot.BadInput, match="--log"):
        lexibot.run("lexicon", log=name)
    assert not list(Path().glob("a.*"))
