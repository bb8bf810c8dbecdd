"""What the command says besides its results."""

import time

import numba

from lexibot.cli import progress
from lexibot.cli.commands.simulate import _in_words
from support import cli


def test_help_names_what_each_option_takes():
    text = cli.lexibot("run", "--help").stdout
    assert "--port PORT" in text
    assert "--address HOST[:PORT]" in text
    assert "TEXT" not in text
    assert "\n  GAME\n" not in text


def test_a_number_with_commas_is_explained():
    assert "with no comma" in cli.refusal("run", "lexicon", "--max-rounds", "1,000")


def test_a_compile_is_announced_once_and_does_not_count_as_playing(capsys, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    with progress.progress_bar(3000) as show:
        show(0)
        now[0] += 60
        for _ in range(2):
            numba.njit("int64()")(lambda: 1)
        show(1)
        now[0] += 60
        show(2000)
    assert capsys.readouterr().err.splitlines() == [progress.COMPILING, "2,000/3,000 runs"]


def test_100_percent_means_every_run():
    summary = {"runs": 10_000, "success_rate": 0.9999, "success_interval": (0.9994, 0.99998)}
    summary |= {"median_interval": None, "mean_efficiency": 0.99999, "exchanges": 1, "seconds": 1}
    assert "100" not in _in_words(summary)
