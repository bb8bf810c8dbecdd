import runpy
import shutil
from pathlib import Path

import pytest

import lexibot

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.mark.slow
@pytest.mark.parametrize(("name", "cells"), [("classroom", 1), ("teams", 12), ("cooling", 9)])
def test_the_experiment_files(name, cells):
    sweep = lexibot.sweep(shutil.copy(EXAMPLES / f"{name}.toml", "."))
    assert len(sweep.cells) == cells
    assert sweep["solved"].any()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "printed"), [("sweep_and_replay", "on robots too"), ("sweep_to_pandas", "exclusive")]
)
def test_the_scripts(name, printed, capsys):
    runpy.run_path(str(EXAMPLES / f"{name}.py"))
    assert printed in capsys.readouterr().out


@pytest.mark.slow
def test_the_study_of_three_rules_ends_in_a_figure(capsys):
    study = runpy.run_path(str(EXAMPLES / "three_rules.py"))
    assert capsys.readouterr().out.count("times as long as exclusive") == 2
    assert [curve.runs for curve in study["curves"].values()] == [100] * 3
    assert Path("three_rules.pdf").read_bytes().startswith(b"%PDF")
