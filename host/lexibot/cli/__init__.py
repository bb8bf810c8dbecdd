"""The `lexibot` command: a thin layer over the package's functions."""

import errno
import gc
import importlib
import io
import logging
import os
import pkgutil
import sys
import warnings
from collections import Counter
from typing import Any, NoReturn

import click

import lexibot
from lexibot.cli import commands
from lexibot.cli.interrupts import leave, stoppable
from lexibot.errors import BadInput, LexibotError
from lexibot.util import shell
from lexibot.util.files import noting_inputs


def _show_debug_log(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted:
        logging.basicConfig(format="%(relativeCreated)8.0f ms %(name)s: %(message)s")
        logging.getLogger("lexibot").setLevel(logging.DEBUG)


_VERBOSE = click.Option(
    ["-v", "--verbose"],
    is_flag=True,
    expose_value=False,
    callback=_show_debug_log,
    help="Show details, such as every message to and from a robot.",
)


class _Commands(click.Group):
    """Finds the commands, one in each module of `commands`, and imports only the one needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        if _VERBOSE not in command.params:
            command.params.append(_VERBOSE)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(click.Context(command, ctx, name), rest)
        return name, command, rest


def _refuse_repeats(ctx: click.Context, args: list[str]) -> None:
    """Refuse an option, or a NAME=N within one, of which only the last value would count."""
    values, _, given = ctx.command.make_parser(ctx).parse_args(list(args))
    for option, times in Counter(given).items():
        spelled = " or ".join(option.opts + option.secondary_opts)
        if times > 1 and not option.multiple and option.expose_value:
            raise BadInput(f"{spelled} is given {times} times, and takes one value; give it once")
        if times > 1 and (option.metavar or "").startswith("NAME="):
            names = Counter(pair.partition("=")[0].strip() for pair in values[str(option.name)])
            [(name, most)] = names.most_common(1)
            if most > 1:
                raise BadInput(f"{spelled} sets {name} {most} times; give it once")


@click.group(
    cls=_Commands, params=[_VERBOSE], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(lexibot.__version__)
def _lexibot() -> None:
    """Small robots invent a shared language by reinforcement learning.

    Every command has its own --help. To begin, watch five robots agree on three words:

    \b
      lexibot run lexicon --meanings cat,dog,ball --pace 0.3
    """


@_lexibot.result_callback()
def _flush(result: object) -> None:
    """Write the last output while click still ends quietly on a closed pipe."""
    if sys.stdout:
        sys.stdout.flush()


def main() -> NoReturn:
    """Run the command that `sys.argv` names, and exit with its status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.showwarning = _show_notice
    try:
        with stoppable(), noting_inputs():
            sys.exit(_lexibot(shell.arguments(), prog_name="lexibot", standalone_mode=False))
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
        if _is_closed_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the last flush
            leave(1)
        _fail(error, str(error), 1)
    except Exception as error:
        _fail(error, f"unexpected {error!r}; LEXIBOT_TRACEBACK=1 shows where", 1)
    finally:
        gc.freeze()  # or Python would first search all of numba and matplotlib for garbage


def _is_closed_pipe(error: OSError) -> bool:
    """Tell whether this is what Windows raises where others raise BrokenPipeError."""
    invalid = error.errno == errno.EINVAL and error.filename is None
    return os.name == "nt" and invalid and not sys.stdout.isatty()


def _fail(error: BaseException, message: str, status: int) -> NoReturn:
    if os.environ.get("LEXIBOT_TRACEBACK"):
        raise error
    click.echo("\n".join([f"lexibot: {message}", *getattr(error, "__notes__", ())]), err=True)
    leave(status)


def _show_notice(message: Warning | str, *where: Any, **more: Any) -> None:
    click.echo(f"lexibot: note: {message}", err=True)
