"""Lexibot works away from its checkout, installed from a wheel or from git."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import lexibot
from tools.pico import EmulatedPico

ROOT = Path(__file__).parents[1]
UV = Path(sys.executable).with_name("uv")


def call(*command, status=0):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr if status else done.stdout


@pytest.mark.install
@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("python", os.environ.get("LEXIBOT_PYTHONS", sys.executable).split())
def test_installed(python, source):
    if source == "wheel":
        call(UV, "build", "--wheel", "--out-dir", "dist", ROOT)
        (package,) = Path("dist").glob("*.whl")
    else:
        package = f"git+{ROOT.as_uri()}"
    call(python, "-m", "venv", "--without-pip", "venv")
    call(UV, "pip", "install", "--python", "venv", package)
    command = "venv/bin/lexibot"
    expected = lexibot.run("lexicon", robots=2).digest

    def digest_on(*where):
        return json.loads(call(command, "run", "lexicon", "--robots", 2, *where, "--json"))[
            "digest"
        ]

    assert digest_on("--on", "micropython", "--log", "run.db") == expected
    call(command, "simulate", "lexicon", "--robots", 2, "--runs", 1, "--out", "runs.csv")
    assert expected in Path("runs.csv").read_text()
    call(command, "report", "run.db", "--out", "run.html")
    assert expected in Path("run.html").read_text("utf-8")
    refusal = call(command, "run", "oneway", "--world", "gym:FrozenLake-v1", status=1)
    assert "pip install 'gymnasium" in refusal
    image = os.environ["LEXIBOT_UF2"]
    with EmulatedPico(image) as first, EmulatedPico(image) as second:
        ports = ("--port", first.port, "--port", second.port)
        call(command, "flash", *ports)
        assert digest_on(*ports) == expected
