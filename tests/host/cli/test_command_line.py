"""What the command says besides its results."""

import os
import re
import subprocess
import time
from pathlib import Path

import click
import numba
import pytest

import lexibot
from lexibot.cli import _lexibot, _refuse_repeats, progress
from lexibot.measures.measure import EFFICIENCY
from lexibot.measures.statistics import in_words
from lexibot.rules.spec import built_in
from lexibot.settings.games import GAMES
from support import cli


def test_help_names_what_each_option_takes():
    text = cli.lexibot("run", "--help").stdout
    assert "--port PORT" in text
    assert "--address HOST[:PORT]" in text
    assert "TEXT" not in text
    assert "\n  GAME\n" not in text


def test_each_command_has_a_whole_first_line_and_examples_that_parse():
    overview = cli.lexibot("--help").stdout
    summaries = dict(
        re.findall(r"^  (\S+) +(.*)", overview.partition("Commands:")[2], re.MULTILINE)
    )
    context = click.Context(_lexibot)
    assert {*_lexibot.list_commands(context)} - summaries.keys() == {"micropython"}
    for name, summary in summaries.items():
        command = _lexibot.get_command(context, name)
        assert summary == command.help.splitlines()[0]
        examples = re.findall(rf"^ +(lexibot {name}\b.*)", command.help, re.MULTILINE)
        assert examples
        for line in examples:
            cli.parse(line)


def test_the_help_of_run_names_the_rules_among_its_first_options():
    text = " ".join(cli.lexibot("run", "--help").stdout.split())
    common, _, rest = text.partition("Common options:")[2].partition("More settings")
    assert all(f"{option} " in common for option in ("--robots", "--on", "--pace", "--rule"))
    assert all(name in common for game in GAMES for name in built_in(game))
    assert "The rule aco uses it, with the default 0.3." in rest


def test_simulate_and_listen_offer_only_what_they_can_do():
    simulate = cli.lexibot("simulate", "--help").stdout
    assert "--medium" not in simulate
    assert "makes the robots talk about" not in " ".join(simulate.split())
    listen = cli.lexibot("listen", "--help").stdout
    assert "oneway" not in listen
    assert "--link gateway|udp" in listen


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
    summary |= {"solved_runs": 0, "mean_efficiency": 0.99999}
    assert "100" not in " ".join(in_words(summary, [EFFICIENCY]))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run lexicon --rule aco --rule=exclusive", "--rule is given 2 times"),
        ("simulate lexicon --parameters a=1 --parameters b=1 --parameters a=2", "sets a 2 times"),
        ("export a.sqlite --out a.csv --out b.csv", "--out is given 2 times"),
    ],
)
def test_an_option_given_twice_is_refused(line, words):
    assert words in cli.refusal(*line.split())


def test_a_flag_with_its_opposite_is_refused():
    command = click.Command("any", params=[click.Option(["--loud/--no-loud"])])
    with pytest.raises(lexibot.BadInput, match="--loud or --no-loud"):
        _refuse_repeats(click.Context(command), ["--loud", "--no-loud"])


@pytest.mark.parametrize(
    "console", ["PYTHONIOENCODING=cp1252", "PYTHONIOENCODING=ascii", "LC_ALL=C"]
)
def test_names_in_any_script_print_on_any_console(console, monkeypatch):
    monkeypatch.setenv(*console.split("="))
    assert "猫" in cli.lexibot("run", "lexicon", "--meanings", "猫,b", "--robots", 2).stdout
    assert "猫.sqlite" in cli.refusal("export", "猫.sqlite")


@pytest.mark.parametrize(
    "line",
    [
        "export a.sqlite",
        pytest.param("export a.sqlite --out /dev/stdout", marks=pytest.mark.posix),
        "-h",
    ],
)
def test_a_closed_pipe_ends_a_command_quietly(line):
    lexibot.run("lexicon", robots=2, meanings=2, log="a.sqlite")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*cli.COMMAND, *line.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.parametrize(("before", "after"), [("-v", ""), ("", "--verbose"), ("", "")])
def test_verbose_shows_the_debug_log(before, after):
    Path("world.py").write_text("import logging\nlogging.getLogger('lexibot.x').debug('a detail')")
    done = cli.lexibot(*f"{before} run oneway --world world.py {after}".split(), status=2)
    assert ("lexibot.x: a detail" in done.stderr) == bool(before or after)
