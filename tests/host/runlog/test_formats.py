"""Files written in format 1 open in every later release. Never write these fixtures again."""

import shutil
from pathlib import Path

import pytest

import lexibot
from support.fixtures import FOLDER


@pytest.fixture(autouse=True)
def format_1(isolated):
    shutil.copytree(FOLDER / "format-1", ".", dirs_exist_ok=True)


@pytest.mark.parametrize("game", ["lexicon", "oneway"])
def test_a_run_log(game):
    log = lexibot.load(f"{game}.sqlite")
    assert len(log.exchanges) == log.outcome.exchanges == log.rounds["exchanges"].sum()
    assert log.settings.seed == 1
    assert lexibot.verify(f"{game}.sqlite").digest == log.outcome.digest
    lexibot.export(f"{game}.sqlite", "tables.csv", "tables")
    entries = sum(table.size for table in log.tables)
    assert len(Path("tables.csv").read_text().splitlines()) == 1 + entries


def test_a_sweep():
    sweep = lexibot.load("rho.sweep")
    assert list(sweep["rho"]) == [0.3] * 3 + [0.7] * 3
    assert sweep["digest"][1] == lexibot.load("lexicon.sqlite").outcome.digest
