"""The `lexibot` command: a thin layer over the package's functions."""

import importlib
import os
import pkgutil
import signal
import sys
import warnings
from typing import Any, NoReturn

import click

import lexibot
from lexibot.cli import commands
from lexibot.errors import LexibotError
from lexibot.util.files import noting_inputs


class _Commands(click.Group):
    """Each module of `commands` holds one, and is imported only when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(lexibot.__version__)
def _lexibot() -> None:
    """Small robots invent a shared language by reinforcement learning."""


def main() -> NoReturn:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as tidily as on Ctrl-C
    warnings.showwarning = _show_notice
    try:
        with noting_inputs():
            sys.exit(_lexibot(prog_name="lexibot", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(error, error.format_message(), error.exit_code)
    except click.Abort as error:
        _fail(error.__cause__ or error, "stopped", 1)
    except LexibotError as error:
        _fail(error, str(error), error.exit_status)
    except OSError as error:
        _fail(error, str(error), 1)
    except Exception as error:
        _fail(error, f"unexpected {error!r}; LEXIBOT_TRACEBACK=1 shows where", 1)


def _fail(error: BaseException, message: str, status: int) -> NoReturn:
    if os.environ.get("LEXIBOT_TRACEBACK"):
        raise error
    click.echo("\n".join([f"lexibot: {message}", *getattr(error, "__notes__", ())]), err=True)
    sys.exit(status)


def _show_notice(message: Warning | str, *where: Any, **more: Any) -> None:
    click.echo(f"lexibot: note: {message}", err=True)
