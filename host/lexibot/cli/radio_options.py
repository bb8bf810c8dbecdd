"""The options with which `flash` sets up a radio."""

import os
import sys
from typing import Any

import click

import lexibot
from lexibot.inputs.values import checked
from lexibot.settings.declarations import Typed, declarations
from lexibot.settings.games import Lexicon

_RADIO = {
    "--wifi": {
        "metavar": "NETWORK",
        "help": "Join this Wi-Fi network; you are asked for its password.",
    },
    "--password-file": {"metavar": "FILE", "help": "Read the Wi-Fi password from a file."},
    "--espnow": {
        "is_flag": True,
        "help": "Use ESP-NOW. The host needs one more ESP32 as its --gateway.",
    },
    "--radio-driver": {"metavar": "FILE", "help": "Use a radio of your own."},
    "--channel": {
        "type": int,
        "metavar": "N",
        "help": "ESP-NOW's channel, which the whole team shares (1 to 11; default 1).",
    },
    "--gateway": {"is_flag": True, "help": "Make this board the host's radio. It stays on USB."},
    "--team": {"metavar": "NAME", "help": "Give the robots this team's key."},
    "--hostless": {"is_flag": True, "help": "Let the robots agree on a lexicon with no host."},
}
# The settings of the game that robots play with no host, by their options. --rule is taken.
_GAME = {
    **{f"--{name}": name for name in ("meanings", "signals", "feedback")},
    "--hostless-rule": "rule",
}
_METAVARS = {"feedback": "outcome|pointing", "rule": "NAME|FILE"}


def radio_options(command: click.Command) -> click.Command:
    styles: dict[str, Any] = dict(_RADIO)
    for flag, name in _GAME.items():
        styles[flag] = {
            "metavar": _METAVARS.get(name, "N"),
            "help": f"{declarations(Lexicon)[name].description} (with --hostless).",
        }
    command.params += [click.Option([flag], default=None, **styles[flag]) for flag in styles]
    return command


def given_radio(options: dict[str, Any]) -> "lexibot.RadioSetup | None":
    """Take the radio's options out of a command's."""
    from lexibot.boards.radio_setup import PASSWORD_VARIABLE, read_password  # --help needs none

    values = {flag: options.pop(_parameter(flag)) for flag in (*_RADIO, *_GAME)}
    given = {_parameter(flag): values[flag] for flag in _RADIO if values[flag] is not None}
    game = {name: Typed(values[flag]) for flag, name in _GAME.items() if values[flag] is not None}
    if not (given or game):
        return None
    if given.get("hostless"):
        given["hostless"] = checked(Lexicon.game, game)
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


def _parameter(flag: str) -> str:
    return flag.removeprefix("--").replace("-", "_")
