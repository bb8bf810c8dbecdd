import json
import os
import shlex
import subprocess
import sys
import sysconfig

import click

from lexibot.cli import _lexibot
from lexibot.cli.options import given
from lexibot.inputs.values import checked
from lexibot.settings.declarations import declarations
from lexibot.settings.games import GAMES
from lexibot.settings.where import split_options

COMMAND = [sys.executable, "-m", "lexibot"]


def lexibot(*arguments, status=0):
    """Run the command, and require this exit status."""
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    assert "unexpected" not in done.stderr
    return done


def pasted(line):
    """Run a printed command in this platform's shell, and return what it prints."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        line, shell=True, capture_output=True, encoding="utf-8", env=os.environ | {"PATH": path}
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def lexibot_json(*arguments):
    return json.loads(lexibot(*arguments, "--json").stdout)


def refusal(*arguments):
    """The message with which bad input is refused."""
    message = lexibot(*arguments, status=2).stderr
    assert 1 <= len(message.splitlines()) <= 2, message
    return message


def parse(line):
    """Check a command's options and its game's settings, without running it."""
    _, name, *arguments = shlex.split(line, comments=True)
    command = _lexibot.get_command(click.Context(_lexibot), name)
    with command.make_context(name, arguments) as context:
        values = given(context.params)
    _, rest = split_options(values) if name != "flash" else ({}, {})
    if (game := rest.get("game")) in GAMES:
        checked(game, {name: rest[name] for name in rest.keys() & declarations(GAMES[game])})
