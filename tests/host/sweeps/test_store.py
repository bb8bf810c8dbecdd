"""What a store keeps through damage and through changes to Lexibot, and what a sweep may touch."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import lexibot
import lexicore
from lexibot.sweeps import report
from support.damage import GRID, PAGE, STORE_USES, trials
from support.worlds import written


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    monkeypatch.setattr(report, "MOST_FIGURES", 0)


def test_no_damage_changes_a_result():
    lexibot.sweep("lexicon", 100, store="sound", **GRID)
    assert set(trials("sound", "results.sqlite", STORE_USES, 12)) == {"same", "refused"}


@pytest.mark.parametrize(("page", "most"), [(0, 0), (1, 0), (-3, 200)])
def test_only_what_was_damaged_is_played_again(page, most):
    before = lexibot.sweep("lexicon", 100, **GRID).frame()
    store = Path("lexicon.sweep/results.sqlite")
    data = bytearray(store.read_bytes())
    data[page * PAGE : (page + 1) * PAGE] = bytes(PAGE)
    store.write_bytes(data)
    with pytest.warns(lexibot.Notice, match="was damaged; " + ("playing cell" if most else "none")):
        again = lexibot.sweep("lexicon", 100, **GRID)
    assert min(most, 1) <= again.played <= most
    assert again.frame().equals(before)


SWEEP = """
import json, lexibot, lexibot.sweeps.report as report
report.MOST_FIGURES = 0
sweep = lexibot.sweep("lexicon", RUNS, rule="aco", robots=3, on="virtual")
print(json.dumps([sweep.played, {name: sweep[name].tolist() for name in sweep.columns}]))
"""


class ChangedLexibot:
    """A copy of the source, to edit and sweep with."""

    def __init__(self):
        for package in (lexibot, lexicore):
            shutil.copytree(Path(package.__file__).parent, Path("source", package.__name__))

    def edit(self, file, old, new):
        path = Path("source", file)
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))

    def sweep(self, runs=2):
        paths = os.pathsep.join([str(Path("source").absolute()), *filter(None, sys.path)])
        script = SWEEP.replace("RUNS", str(runs))
        environment = os.environ | {"PYTHONPATH": paths}
        return json.loads(subprocess.check_output([sys.executable, "-c", script], env=environment))


def test_a_new_column_setting_or_comment_keeps_the_results_and_a_change_to_the_core_does_not():
    first = lexibot.sweep("lexicon", 2, rule="aco", robots=3, on="virtual")
    changed = ChangedLexibot()
    changed.edit("lexicore/kernels.py", '"""', '# A comment\n"""Another docstring. ')
    changed.edit(
        "lexibot/settings/games.py",
        "    seed:",
        '    hue: Annotated[Size, about("")] = 3\n    seed:',
    )
    core, host = "lexicore/games/lexicon.py", "lexibot/games/lexicon.py"
    changed.edit(core, "self.kept = NONE", "self.kept = NONE\n        self.joined = 0")
    changed.edit(core, "score.kept =", "score.joined = self.joined\n        score.kept =")
    changed.edit(host, 'Measure("kept"', 'Measure("joined", "Joined"), Measure("kept"')
    played, columns = changed.sweep(3)
    assert (played, columns["joined"], columns["hue"]) == (1, [-1, -1, 3], [3] * 3)
    assert columns["digest"][:2] == list(first["digest"])

    changed.edit(host, '"Agreed at exchange"', '"Agreed at exchange", version=9')
    assert changed.sweep()[0] == 2

    scale = Path("source/lexicore/kernels.py").read_text().partition("def scale")[2]
    changed.edit("lexicore/kernels.py", scale, scale.replace(">> 15", ">> 15 & ~1", 1))
    played, columns = changed.sweep()
    assert played == 2
    assert columns["digest"] != list(first["digest"])


def test_files_that_cells_share_are_read_and_stored_once(monkeypatch):
    edges = written("net.edges", "0 1\n1 2\n")
    log = lexibot.run("lexicon", topology=edges).log
    opened, open_file = Counter(), Path.open
    monkeypatch.setattr(
        Path, "open", lambda p, *a, **k: opened.update([p]) or open_file(p, *a, **k)
    )
    lexibot.sweep("lexicon", 1, rule="aco", topology=edges, start_from=log, patience=[1, 2, 3])
    assert opened[Path(edges)] <= 2  # once to see that it is no log
    assert Path("lexicon.sweep/results.sqlite").read_bytes().count(b"[[0,1],[1,2]]") == 1
    first, *_, last = lexibot.load("lexicon.sweep").plan.cells
    assert first.experiment.earlier_tables is last.experiment.earlier_tables


def test_a_sweep_past_its_limit_is_refused_before_any_file_is_read():
    files = {"rule": ["none.py", "aco"], "rho": [0.1, 0.2], "topology": "none.edges"}
    with pytest.raises(lexibot.BadInput, match="more than the 100,000,000"):
        lexibot.sweep("lexicon", 10_000_000, patience=range(1, 100), **files)


def test_no_output_replaces_an_input_the_store_or_a_users_file():
    edges = written("net.csv", "source,target\n0,1\n1,2\n")
    settings = {"rule": "aco", "topology": edges}
    for out, store in [(edges, None), ("a.csv", "a.csv"), ("a/results.sqlite", "a")]:
        with pytest.raises(lexibot.BadInput):
            lexibot.sweep("lexicon", 1, out=out, store=store, **settings)
    sweep = lexibot.sweep("lexicon", 1, **settings)
    with pytest.raises(lexibot.BadInput, match="reads"):
        sweep.write_csv(edges)
    mine = Path(written("lexicon.sweep/cells.csv", "my notes"))
    with pytest.raises(lexibot.BadInput, match="Lexibot did not write it"):
        lexibot.sweep("lexicon", 2, **settings)
    assert (mine.read_text(), len(lexibot.load("lexicon.sweep")["seed"])) == ("my notes", 1)
