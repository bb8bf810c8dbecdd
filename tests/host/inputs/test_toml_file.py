import csv
import os
from pathlib import Path

import numpy as np
import pytest

import lexibot
from lexibot.inputs.prepare import prepare, resolve
from lexibot.inputs.toml_file import read_experiment
from support.cli import lexibot_json, refusal

CLEAN = 'game = "lexicon"\nruns = 30\nrule = "aco"\nrho = 0.5\nmax-rounds = 50\nseed = 3\n'


def written(text, name="e.toml"):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def cells(text, **overrides):
    return list(read_experiment(written(text)).grid.overridden(overrides).cells())


def test_a_file_names_the_same_runs_as_its_options():
    path = written(CLEAN)
    expected = lexibot.simulate("lexicon", 30, rule="aco", rho=0.5, max_rounds=50, seed=3)
    assert np.array_equal(lexibot.simulate(path).records, expected.records)
    assert lexibot.run(path).digest == expected["digest"][0]
    assert lexibot_json("run", path, "--seed", 5)["digest"] == expected["digest"][2]


def test_options_override_the_file():
    summary = lexibot_json("simulate", written(CLEAN), "--rho", ".25", "--runs", 7)
    assert summary["runs"] == 7
    assert (summary["settings"]["rho"], summary["settings"]["max_rounds"]) == (0.25, 50)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("max-rounds", "max_rounds"),
        CLEAN.replace("30", "3e1").replace("50", "50.0"),
        CLEAN.replace("0.5", "[0.5, 0.50]"),
        "format = 1  # größe\n\n" + CLEAN.replace('"', "'"),
    ],
)
def test_ordinary_spellings_read_alike(text):
    assert resolve(written(text, "other.toml"), {}) == resolve(written(CLEAN), {})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("robts = 5", "'robts' is not a key .* nearest is 'robots'"),
        ("run = 5", "nearest is 'runs'"),
        ("Robots = 5", "nearest is 'robots'"),
        ("[grid]\nrobots = [2, 3]", r"'grid' is not a key .* no \[heading\]"),
        ("robots = 'many'", "robots must be a whole number from 2 to 1,000, not 'many'$"),
        ("robots = '5'", "not '5'; the nearest is robots = 5"),
        ("robots = [2, '5']", r"the nearest is robots = \[2, 5\]"),
        ("robots = 2.5", "robots must be a whole number"),
        ("robots = true", "robots must be a whole number"),
        ("robots = 2027-01-01", "robots must be a whole number"),
        ("robots = []", "the list of robots must hold"),
        ("noise = nan", "noise must be a number"),
        ("feedback = 'pointng'", "feedback must be outcome or pointing"),
        ("runs = [1, 2]", "runs must be a whole number"),
        ("runs = '9'", "the nearest is runs = 9"),
        ("seed = [1, 2]", "seed cannot be a list"),
        ("alpha = 0.1", "alpha is a setting of the game oneway"),
        ("on = 'boards'", "give --on to the command"),
        ("max-rounds = 1\nmax_rounds = 2", "max-rounds is given twice"),
        ("parameters = 3", "parameters must be names with whole numbers"),
        ("parameters.boost = 0.5", "whole numbers, not {'boost': 0.5}"),
        ("rule = aco", "not valid TOML in 'rule = aco'.* line 2"),
        ("format = 2", "from a later Lexibot"),
    ],
)
def test_a_bad_line_is_named(line, message):
    with pytest.raises(lexibot.BadInput, match=f"^e.toml: .*{message}"):
        read_experiment(written(f'game = "lexicon"\n{line}\n'))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the game is missing"),
        ("gmae = 'oneway'", "nearest is 'game'"),
        ("game = 'chess'", "must be lexicon or oneway"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        pytest.param("#" * 1_000_001, "too large", id="long"),
    ],
)
def test_a_bad_file_is_refused(content, message):
    with pytest.raises(lexibot.BadInput, match=message):
        read_experiment(written(content))


def test_one_run_cannot_be_a_grid():
    path = written('game = "lexicon"\nrobots = [2, 3]\n')
    assert "grid over robots" in refusal("run", path)
    assert resolve(path, {"robots": 3}).settings == lexibot.Lexicon(robots=3)
    assert "No such file" in refusal("run", "missing.toml")


def test_a_rule_is_crossed_only_with_its_own_settings():
    text = """game = "lexicon"
        rule = ["aco", "incremental"]
        rho = [0.3, 0.7]
        delta = 0.1"""
    assert cells(text) == [
        {"rule": "aco", "rho": 0.3},
        {"rule": "aco", "rho": 0.7},
        {"rule": "incremental", "delta": 0.1},
    ]
    assert cells(text, rule="incremental") == [{"rule": "incremental", "delta": 0.1}]


def test_only_worlds_that_states_sizes_are_crossed_with_it():
    assert cells('game = "oneway"\nworld = ["chain", "maze.txt"]\nstates = [4, 8]') == [
        {"world": "chain", "states": 4},
        {"world": "chain", "states": 8},
        {"world": "maze.txt"},
    ]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("[2, 3]", [2, 3]),
        ('["a", "b"]', [("a", "b")]),
        ('"a, b"', [("a", "b")]),
        ('[["a", "b"], ["c", "d", "e"]]', [("a", "b"), ("c", "d", "e")]),
    ],
)
def test_names_of_meanings_are_one_value(value, expected):
    text = f'game = "lexicon"\nmeanings = {value}'
    assert [cell["meanings"] for cell in cells(text)] == expected
    assert resolve(written(text), {"meanings": 5}).settings == lexibot.Lexicon(meanings=5)


def test_files_are_found_from_the_experiment_file():
    earlier = lexibot.run("lexicon", log="study/earlier.sqlite")
    path = written(
        'game = "lexicon"\nstart-from = "earlier.sqlite"\nlearning = "off"', "study/e.toml"
    )
    assert np.array_equal(lexibot.run(path, seed=9).tables, earlier.tables)


def test_a_huge_grid_is_refused_before_it_is_made():
    values = list(range(2, 64))
    with pytest.raises(lexibot.BadInput, match="14,776,336 cells"):
        cells('game = "lexicon"', robots=values, meanings=values, signals=values, patience=values)


def test_simulate_writes_each_record_with_its_settings():
    names = ["=1+1", 'a "b"', "größe", "-1"]
    simulation = lexibot.simulate("lexicon", 300, rule="aco", max_rounds=4, meanings=names)
    simulation.write_csv("runs.csv")
    rows = list(csv.DictReader(Path("runs.csv").read_text("utf-8").splitlines()))
    assert 0 < simulation.success_rate < 1
    assert [row["solved_at"] for row in rows] == [
        "" if at < 0 else str(at) for at in simulation["solved_at"]
    ]
    assert [int(row["solved"]) for row in rows] == simulation["solved"].tolist()
    assert [float(row["efficiency"]) for row in rows] == simulation["efficiency"].tolist()
    assert [row["digest"] for row in rows] == simulation["digest"].tolist()
    assert {row["meaning_names"] for row in rows} == {"'" + ",".join(names)}


@pytest.mark.parametrize("folder", [".", "elsewhere"])
def test_a_file_named_like_a_built_in_is_the_file_from_any_folder(folder, monkeypatch):
    Path("ring").write_text("a b\nb c\n")
    path = Path(written('game = "lexicon"\ntopology = "./ring"')).resolve()
    Path("elsewhere").mkdir()
    monkeypatch.chdir(folder)
    assert prepare(os.path.relpath(path), {}).links == [(0, 1), (1, 2)]
