import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lexibot
import lexicore.rules.lexicon.aco
from lexibot.sweeps import report
from lexibot.sweeps.results import open_sweep
from lexibot.sweeps.rows import Batch
from support import cli
from support.desktop_board import DesktopBoard
from support.home import move_home

GRID = """game = "lexicon"
runs = 20
rule = ["exclusive", "aco"]
rho = [0.3, 0.7]
robots = [2, 3]
max-rounds = 8
"""
OWN_RULE = """from lexicore.player import Player


class Rule(Player):
    PARAMETERS = ("step",)

    def __init__(self, meanings: int, signals: int) -> None:
        super().__init__(meanings, signals)
        self.step = 1000

    def spoke(self, meaning: int, signal: int, won: bool) -> None:
        change = self.step if won else -self.step
        self.table.put(meaning, signal, self.table.get(meaning, signal) + change)

    def heard(self, meaning: int, signal: int, won: bool) -> None:
        self.spoke(meaning, signal, won)
"""


@pytest.fixture(autouse=True)
def grid(monkeypatch):
    """Drawing is most of a small sweep's time, and has its own tests."""
    monkeypatch.setattr(report, "MOST_FIGURES", 0)
    Path("grid.toml").write_text(GRID)


def assert_as_simulated(sweep):
    for number, cell in enumerate(sweep.plan.cells):
        alone = lexibot.simulate(cell.experiment.settings, sweep.plan.runs)
        for name in alone.records.dtype.names:
            assert np.array_equal(sweep[name][sweep["cell"] == number], alone[name])
        assert sweep.cells[number]["success_rate"] == alone.success_rate
        assert sweep.cells[number]["median_solved_at"] == alone.median_solved_at


def change(statement):
    with closing(sqlite3.connect("grid.sweep/results.sqlite")) as database, database:
        database.execute(statement)


@pytest.mark.parametrize("jobs", [1, 3])
def test_each_cell_is_its_own_simulation(jobs):
    calls = []
    sweep = lexibot.sweep("grid.toml", jobs=jobs, progress=lambda *call: calls.append(call))
    assert [(cell["rule"], cell["rho"], cell["robots"]) for cell in sweep.cells] == [
        *[("exclusive", None, robots) for robots in (2, 3)],
        *[("aco", rho, robots) for rho in (0.3, 0.7) for robots in (2, 3)],
    ]
    assert (calls[0], calls[-1]) == ((0, 120), (120, 120))
    assert_as_simulated(sweep)


def test_a_rerun_plays_only_what_is_missing():
    assert lexibot.sweep("grid.toml").played == 120
    assert lexibot.sweep("grid.toml").played == 0
    assert lexibot.sweep("grid.toml", meanings=["a", "b", "c", "d"]).played == 0
    assert lexibot.sweep("grid.toml", robots=[4, 3, 2]).played == 60
    assert lexibot.sweep("grid.toml", 25).played == 30
    assert lexibot.sweep("grid.toml", 5, seed=30).played == 30
    for runs, seed, played in [(40, 0, 60), (7, 22, 0)]:
        sweep = lexibot.sweep("grid.toml", runs, seed=seed)
        assert sweep.played == played
        assert_as_simulated(sweep)


def test_results_are_not_reused_once_a_rule_has_changed(monkeypatch):
    lexibot.sweep("grid.toml")
    monkeypatch.setattr(lexicore.rules.lexicon.aco.Rule, "VERSION", 99)
    assert lexibot.sweep("grid.toml").played == 80


def test_results_follow_a_named_file_s_content_not_its_path():
    def played(log):
        return lexibot.sweep("lexicon", 5, start_from=log).played

    lexibot.run("lexicon", log="a.sqlite", rule="aco")
    assert played("a.sqlite") == 5
    assert played(Path("a.sqlite").rename("b.sqlite")) == 0
    Path("b.sqlite").unlink()
    lexibot.run("lexicon", log="b.sqlite", rule="aco", seed=1)
    assert played("b.sqlite") == 5


@pytest.mark.slow
def test_a_rule_of_one_s_own_with_its_parameters(tmp_path, monkeypatch):
    Path("study").mkdir()
    Path("study/own.py").write_text(OWN_RULE)
    Path("study/own.toml").write_text(
        'game = "lexicon"\nruns = 10\nrule = ["aco", "own.py"]\n[parameters]\nstep = [500, 4000]'
    )
    sweep = lexibot.sweep("study/own.toml")
    assert [cell["parameters.step"] for cell in sweep.cells] == [None, 500, 4000]
    assert len(set(sweep["digest"])) == 30
    assert_as_simulated(sweep)
    Path("study/own.py").write_text(OWN_RULE.replace("else -self.step", "else -2 * self.step"))
    assert lexibot.sweep("study/own.toml").played == 20
    Path("study/own.py").unlink()
    assert lexibot.replay("study/own.sweep", 2, 3).seed == 3
    move_home(monkeypatch, tmp_path / "another machine")
    message = cli.refusal("replay", "study/own.sweep", "--cell", 2, "--seed", 3)
    assert "have not used on this computer" in message
    cli.pasted(message.split("run: ")[1].strip())
    assert lexibot.replay("study/own.sweep", 2, 3).seed == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"committed": [0, 2]}, "cell with rule exclusive, robots 2, committed 2: .* must be 0 to"),
        ({"delta": 0.1}, "does not use delta"),
        ({"runs": 10_000_000, "patience": [1, 2]}, "more than the 100,000,000"),
        ({"runs": 2000, "on": "virtual"}, "more than the 10,000"),
        ({"seed": 2**30 - 5}, "runs must be from 1 to 5"),
        ({"on": "virtual", "scheduler": "tcp://127.0.0.1:1"}, "give one"),
        ({"wait": 3}, "wait is for a sweep on robots"),
        ({"jobs": 0}, "jobs must be"),
        ({"out": "results"}, "use --store results"),
        ({"store": "."}, "holds no sweep"),
    ],
)
def test_nothing_starts_unless_everything_is_valid(options, message):
    with pytest.raises(lexibot.BadInput, match=message):
        lexibot.sweep("grid.toml", **options)
    assert list(Path().iterdir()) == [Path("grid.toml")]


def test_the_tables_agree_in_every_form():
    lexibot.sweep("grid.toml", out="copy.parquet")
    sweep = lexibot.load("grid.sweep")
    frame = sweep.frame()
    assert list(frame) == sweep.columns
    assert 0 < frame["solved"].mean() < 1
    assert frame["solved_at"].isna().equals(~frame["solved"])
    assert np.array_equal(frame["rho"], sweep["rho"], equal_nan=True)
    for path in ("copy.parquet", "grid.sweep/runs.parquet"):
        pd.testing.assert_frame_equal(pd.read_parquet(path), frame)
    from_csv = pd.read_csv("grid.sweep/runs.csv").astype({"solved": bool})
    pd.testing.assert_frame_equal(from_csv, frame, check_dtype=False)
    pd.testing.assert_frame_equal(
        pd.read_csv("grid.sweep/cells.csv"), sweep.frame("cells"), check_dtype=False
    )


def test_an_axis_may_mix_numbers_and_words():
    sweep = lexibot.sweep("oneway", 2, rule="q", trials=5, sender_cooling=["greedy", 3])
    assert sweep.frame()["sender_cooling"].tolist() == ["greedy", "greedy", "3", "3"]
    assert_as_simulated(sweep)


def test_the_command_prints_the_cells():
    lexibot.sweep("grid.toml")
    lines = cli.lexibot("sweep", "grid.toml", "--rule", "exclusive").stdout.splitlines()
    assert lines[0].split()[:3] == ["cell", "robots", "runs"]
    assert "2 cells of 20 runs; 0 runs had to be played" in lines[3]


def test_only_one_sweep_writes_to_a_store():
    def second_sweep(done, total):
        with pytest.raises(lexibot.LexibotError, match="another Lexibot"):
            lexibot.sweep("grid.toml")

    assert lexibot.sweep("grid.toml", 1, progress=second_sweep).played == 6


def test_a_store_that_cannot_be_read_is_named():
    lexibot.sweep("grid.toml", 1)
    change("UPDATE plan SET plan = '{'")
    with pytest.raises(lexibot.BadInput, match="damaged"):
        lexibot.load("grid.sweep")
    change("PRAGMA user_version = 3")
    with pytest.raises(lexibot.BadInput, match="later Lexibot"):
        lexibot.sweep("grid.toml")


def test_any_row_replays_on_robots_from_the_store_alone():
    sweep = lexibot.sweep("grid.toml")
    digests = sweep["digest"]
    shutil.move("grid.sweep", "moved")
    Path("grid.toml").unlink()
    replayed = cli.lexibot_json("replay", "moved", "--cell", 5, "--seed", 17, "--on", "micropython")
    assert replayed["digest"] == digests[5 * 20 + 17]
    with pytest.raises(lexibot.BadInput, match="cells 0 to 5 and seeds 0 to 19"):
        lexibot.replay("moved", 5, 20)


def test_a_row_picked_from_the_arrays_replays():
    sweep = lexibot.sweep("lexicon", 2, topology=[(0, 1), (1, 2)])
    assert sweep["robots"].tolist() == [3, 3]  # the pairs are one graph, not an axis
    run = lexibot.replay(sweep.folder, sweep["cell"][1], sweep["seed"][1])
    assert run.digest == sweep["digest"][1]
    with closing(sqlite3.connect("lexicon.sweep/results.sqlite")) as database:
        # Only so can it be read in a read-only folder.
        assert database.execute("PRAGMA journal_mode").fetchone() == ("delete",)


def test_sizes_in_an_option_are_not_taken_for_names():
    assert "meanings = [4, 8]" in cli.refusal("sweep", "grid.toml", "--meanings", "4,8")


def test_a_replay_that_differs_fails():
    lexibot.sweep("grid.toml", 1)
    with closing(sqlite3.connect("grid.sweep/results.sqlite")) as database, database:
        batches = [Batch.checked(row) for row in database.execute("SELECT * FROM batches")]
        rows = [batch._replace(records=batches[0].records).row() for batch in batches]
        database.execute("DELETE FROM batches")
        database.executemany("INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    with pytest.raises(lexibot.LexibotError, match=r"differ from the sweep in .*digest"):
        [lexibot.replay("grid.sweep", cell, 0) for cell in (0, 1)]


@pytest.mark.parametrize("on", ["virtual", "micropython"])
def test_robots_play_their_own_rows_with_a_log_each(on):
    simulated = lexibot.sweep("grid.toml", 2, rho=0.3).frame()
    sweep = lexibot.sweep("grid.toml", 2, rho=0.3, on=on)
    assert sweep.played == 8
    frame = sweep.frame()
    assert frame["log"].tolist() == pd.read_csv("grid.sweep/runs.csv")["log"].tolist()
    logged = [lexibot.verify(sweep.folder / log).digest for log in frame.pop("log")]
    assert logged == simulated["digest"].tolist()
    pd.testing.assert_frame_equal(frame, simulated)


def test_a_run_on_robots_goes_on_from_its_log():
    class Interrupting(lexibot.Watcher):
        def round_ended(self, played):
            raise KeyboardInterrupt

    frame = lexibot.sweep("lexicon", on="virtual").frame()
    log = Path("lexicon.sweep", frame["log"][0])
    log.unlink()
    with pytest.raises(KeyboardInterrupt):
        lexibot.run("lexicon", log=log, watcher=Interrupting())
    with closing(sqlite3.connect("lexicon.sweep/results.sqlite")) as database, database:
        database.execute("DELETE FROM batches")
    pd.testing.assert_frame_equal(lexibot.sweep("lexicon", on="virtual").frame(), frame)


KILLED = """
import lexibot, sys, time
def progress(done, total):
    if done > total // 3:
        print(done, flush=True)
        time.sleep(600)
lexibot.sweep("grid.toml", 5000, progress=progress)
"""


def test_no_finished_run_is_lost_to_kill_9():
    with subprocess.Popen([sys.executable, "-c", KILLED], stdout=subprocess.PIPE) as process:
        finished = int(process.stdout.readline())
        process.kill()
    assert open_sweep("grid.sweep").summary()["runs"] == finished < 30_000
    sweep = lexibot.sweep("grid.toml", 5000)
    assert sweep.played == 30_000 - finished
    assert_as_simulated(sweep)


PEAK = """
import lexibot, re
lexibot.sweep("lexicon", 250_000, rule="aco", robots=2, rho=[0.1, 0.2, 0.3, 0.4])
# Not ru_maxrss, which starts from that of the parent process.
print(1024 * int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]))
"""


@pytest.mark.slow
@pytest.mark.posix
def test_a_million_runs_hold_under_500_mb():
    assert int(subprocess.check_output([sys.executable, "-c", PEAK])) < 500e6
    assert len(pd.read_parquet("lexicon.sweep/runs.parquet", columns=["seed"])) == 1_000_000


@pytest.mark.slow
def test_a_small_sweep_on_flashed_boards(tmp_path):
    with ExitStack() as stack:
        for name in ("ada", "bob"):
            board = DesktopBoard(tmp_path, name)
            stack.callback(board.unplug)
            lexibot.flash(board.port, name=name)
        with pytest.raises(lexibot.BadInput, match="takes 3 robots, and there are 2"):
            lexibot.sweep("grid.toml", on="boards")
        grid = {"rule": ["exclusive", "aco"], "noise": [0, 0.1]}
        on_boards = lexibot.sweep("lexicon", 2, on="boards", **grid).frame().drop(columns="log")
        simulated = lexibot.sweep("lexicon", 2, robots=2, **grid).frame()
        pd.testing.assert_frame_equal(on_boards, simulated)
        assert lexibot.replay("lexicon.sweep", 3, 1, on="boards").digest == simulated["digest"][7]
