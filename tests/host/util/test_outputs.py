"""A destination that cannot serve is refused before the work, and nothing is lost."""

import os
from pathlib import Path

import pytest

import lexibot
from lexibot.util.outputs import CSV, Output
from support import cli


def test_results_never_replace_an_experiment_file():
    Path("mine.toml").write_text('game = "lexicon"')
    assert "this command reads" in cli.refusal("simulate", "mine.toml", "--out", "mine.toml")
    assert Path("mine.toml").read_text() == 'game = "lexicon"'


def test_csv_is_not_written_under_the_name_of_another_format():
    assert "writes CSV" in cli.refusal("simulate", "lexicon", "--out", "runs.parquet")
    with pytest.raises(lexibot.BadInput, match=r"writes CSV, not \.xlsx"):
        lexibot.export(lexibot.run("lexicon").log, "exchanges.xlsx")


@pytest.mark.parametrize("locked", ["results", "runs.csv"])
def test_a_read_only_folder_or_file_is_named(monkeypatch, locked):
    Path("results").mkdir()
    Path("results/runs.csv").touch()
    # Permissions would not stop root.
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).name != locked)
    with pytest.raises(lexibot.BadInput, match=f"{locked} is read-only"):
        Output("results/runs.csv", CSV)


def test_a_folder_is_not_reported_as_missing():
    Path("study").mkdir()
    with pytest.raises(lexibot.BadInput, match="study is a folder"):
        lexibot.export("study")
