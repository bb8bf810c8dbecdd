"""A seed names one run: every runtime reproduces tests/fixtures/runs.json.

If a change moves these results, raise that rule's VERSION; never only the expected values.
"""

import json
import subprocess

import pytest

import lexibot
from support.fixtures import RUNS, check_results, experiment_of, write_jobs
from tools import micropython32

pytestmark = pytest.mark.filterwarnings("ignore::lexibot.Notice")
every_run = pytest.mark.parametrize("name", RUNS)
SLOW = ("contacts", "lewis-priors")  # no other quick test shares their compiled code


def essentials(run):
    return {"exchanges": run.exchanges, "solved_at": run.solved_at, "digest": run.digest}


@every_run
@pytest.mark.parametrize("on", ["virtual", "micropython"])
def test_robots(name, on):
    experiment = experiment_of(name)
    assert experiment.rule.version == RUNS[name]["rule_version"]
    assert essentials(lexibot.run(experiment.settings, on=on)) == RUNS[name]["expected"]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in RUNS]
)
def test_simulator(name):
    simulation = lexibot.simulate(experiment_of(name).settings, runs=1)
    assert {
        "exchanges": simulation["exchanges"][0],
        "solved_at": simulation["solved_at"][0] if simulation["solved"][0] else None,
        "digest": simulation["digest"][0],
    } == RUNS[name]["expected"]


def play_with_heap_locked(folder, command):
    jobs = write_jobs(folder)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    played = json.loads(done.stdout)
    check_results(played, jobs)
    return played


def test_desktop_micropython_allocates_nothing(tmp_path):
    command = [lexibot.find_micropython(), "-X", "heapsize=64M", "fixture_player.py"]
    play_with_heap_locked(tmp_path, command)


@pytest.mark.wasm
def test_32_bit_micropython_allocates_nothing(tmp_path):
    played = play_with_heap_locked(tmp_path, micropython32.command(tmp_path, "fixture_player.py"))
    assert played["narrow"], "2**30 should need the heap, or this proves nothing"
