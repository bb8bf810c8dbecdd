"""The options with which `flash` sets up a radio."""

import os
import sys
from typing import Any

import click

import lexibot
from lexibot.inputs.values import checked, checked_values

_RADIO = {
    "--wifi": {"metavar": "NETWORK", "help": "Join this Wi-Fi network; asks for the password."},
    "--password-file": {"metavar": "FILE", "help": "Read the Wi-Fi password from a file."},
    "--espnow": {"is_flag": True, "help": "Use ESP-NOW; one more ESP32 is the --gateway."},
    "--radio-driver": {"metavar": "FILE", "help": "Use a radio of your own."},
    "--channel": {"type": int, "metavar": "N", "help": "ESP-NOW's channel (default 1)."},
    "--gateway": {"is_flag": True, "help": "This board stays on USB, as the host's radio."},
    "--team": {"metavar": "NAME", "help": "Give the robots this team's key."},
    "--hostless": {"is_flag": True, "help": "Agree on a lexicon with no host."},
    "--meanings": {"metavar": "N", "help": "With --hostless: how many, or cat,dog,ball."},
    "--signals": {"metavar": "N", "help": "With --hostless: signals; by default one a meaning."},
    "--feedback": {"metavar": "outcome|pointing", "help": "With --hostless: as for `run`."},
    "--hostless-rule": {"metavar": "NAME", "help": "With --hostless: a rule, or FILE.py."},
}


def radio_options(command: click.Command) -> click.Command:
    styles: dict[str, Any] = _RADIO
    command.params += [click.Option([flag], default=None, **styles[flag]) for flag in styles]
    return command


def given_radio(options: dict[str, Any]) -> "lexibot.RadioSetup | None":
    """Take the radio's options out of a command's."""
    from lexibot.boards.radio_setup import PASSWORD_VARIABLE, read_password

    values = {name: options.pop(name) for name in (f[2:].replace("-", "_") for f in _RADIO)}
    given = {name: value for name, value in values.items() if value is not None}
    if not given:
        return None
    names = ("meanings", "signals", "feedback", "hostless_rule")
    game = {name.removeprefix("hostless_"): given.pop(name) for name in names if name in given}
    if given.get("hostless"):
        given["hostless"] = checked("lexicon", checked_values("lexicon", game, typed=True))
    elif game:
        raise lexibot.BadInput("a game's settings go with --hostless; otherwise `run` takes them")
    given["driver"] = given.pop("radio_driver", None)
    password_file = given.pop("password_file", None)
    setup = lexibot.RadioSetup(**given)  # refuses what it can before anyone is asked to type
    if setup.wifi is None:
        if password_file:
            raise lexibot.BadInput("--password-file goes with --wifi NETWORK")
    elif password_file:
        given["password"] = read_password(password_file)
    elif PASSWORD_VARIABLE not in os.environ and sys.stdin.isatty():
        given["password"] = click.prompt(
            f"Password of {setup.wifi}", "", hide_input=True, show_default=False, err=True
        )
    return lexibot.RadioSetup(**given)
