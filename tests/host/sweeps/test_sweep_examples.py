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
