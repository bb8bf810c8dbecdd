import subprocess
import sys

import numba
import pytest

import lexibot
from lexibot.simulator.jit import pipelines
from support import cli

USERS_PROGRAM = """
import numba, numpy as np

def search(values, wanted):
    low, high = 0, len(values)
    while low < high:
        middle = (low + high) // 2
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low

def instructions():
    compiled = numba.njit(search)
    compiled(np.arange(9), 4)
    (assembly,) = compiled.inspect_asm().values()
    return [line.split()[0] for line in assembly.splitlines() if line.startswith("\\t")]

before = instructions()
import lexibot
lexibot.simulate("oneway", 1, rule="win-stay")
assert instructions() == before
"""


def test_a_users_own_numba_code_compiles_as_it_did_before(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))  # so that Lexibot does compile
    subprocess.run([sys.executable, "-c", USERS_PROGRAM], check=True)


def test_this_numba_has_the_hooks_that_give_the_speed():
    assert pipelines._has_hooks(numba.core.registry.cpu_target.target_context.codegen())


@pytest.mark.slow
def test_a_numba_without_the_hooks_gives_the_same_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    script = (
        "from lexibot.simulator.jit import pipelines; pipelines._HOOKS += ('_renamed',);"
        "import lexibot; print(lexibot.simulate('lexicon', 1)['digest'][0])"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.strip() == lexibot.run("lexicon").digest


def test_numba_switched_off_is_named(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert "NUMBA_DISABLE_JIT" in cli.refusal("simulate", "lexicon")
