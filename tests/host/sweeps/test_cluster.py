"""A real scheduler and two workers, each a process on loopback with a folder of its own."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import distributed
import msgspec
import pytest

import lexibot
from lexibot.inputs.prepare import prepare
from lexibot.sweeps import cluster as remote
from lexibot.sweeps.cells import Cell
from support import cli

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
GRID = {"rule": "aco", "rho": [0.3, 0.7], "robots": [3, 5]}


@pytest.fixture
def cluster(tmp_path):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    with ExitStack() as stack:

        def start(program, *arguments):
            command = [sys.executable, "-m", f"distributed.cli.{program}", *LOOPBACK, *arguments]
            process = stack.enter_context(subprocess.Popen(command, cwd=elsewhere))
            stack.callback(process.kill)
            return process

        scheduler = start("dask_scheduler", "--port", "0", "--scheduler-file", "at.json")
        alone = ["--scheduler-file", "at.json", "--nthreads", "1", "--no-nanny"]
        workers = [start("dask_worker", *alone) for _ in range(2)]
        while not (found := list(elsewhere.glob("at.json"))) or not found[0].read_text():
            assert scheduler.poll() is None
            time.sleep(0.1)
        address = json.loads(found[0].read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=300)
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers)


def runs_in(store):
    return Path(store, "runs.csv").read_bytes()


@pytest.mark.slow
def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(cluster):
    lexibot.run("lexicon", log="earlier.sqlite")
    Path("files.toml").write_text(
        'game = "lexicon"\nstart-from = "earlier.sqlite"\nnoise = [0, 0.2]'
    )
    summary = cli.lexibot_json("sweep", "files.toml", "--scheduler", cluster.address)
    assert summary["played"] == 2000
    assert runs_in("files.sweep") == runs_in(lexibot.sweep("files.toml", store="here").folder)

    killed_at = []

    def kill_one(done, total):
        if done and not killed_at:
            killed_at.append(done / total)
            cluster.workers[0].kill()

    lexibot.sweep("lexicon", 20_000, scheduler=cluster.address, progress=kill_one, **GRID)
    assert killed_at[0] < 0.5
    lexibot.sweep("lexicon", 20_000, store="here", **GRID)
    assert runs_in("lexicon.sweep") == runs_in("here")


@pytest.mark.slow
def test_a_sweep_that_loses_its_scheduler_can_be_finished_here(cluster):
    def kill_it(done, total):
        if done:
            cluster.scheduler.kill()

    with pytest.raises(lexibot.LexibotError, match=r"the cluster at .* failed"):
        lexibot.sweep("lexicon", 20_000, scheduler=cluster.address, progress=kill_it, **GRID)
    assert 0 < lexibot.sweep("lexicon", 20_000, **GRID).played < 80_000


def test_a_worker_with_other_code_refuses():
    cell = Cell("the key on a machine with another rule", prepare("lexicon", {}))
    with pytest.raises(lexibot.LexibotError, match="install the same Lexibot"):
        remote._play(lexibot.__version__, msgspec.json.encode(cell), range(1))


@pytest.mark.parametrize("address", ["", "127.0.0.1", "bogus://127.0.0.1:1"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(lexibot.BadInput, match="no scheduler's address"):
        lexibot.sweep("lexicon", scheduler=address)


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(remote, "CONNECT_SECONDS", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(lexibot.LexibotError, match="no Dask scheduler answers at"):
            lexibot.sweep("lexicon", scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.slow
def test_workers_play_a_rule_whose_file_they_lack(cluster):
    example = Path(__file__).parents[3] / "examples" / "my_rule.py"
    Path("mine.py").write_text(example.read_text())
    swept = lexibot.sweep("lexicon", 20, scheduler=cluster.address, rule="mine.py")
    assert swept["digest"][3] == lexibot.run("lexicon", rule="mine.py", seed=3).digest
