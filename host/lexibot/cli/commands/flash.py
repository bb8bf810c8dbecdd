from typing import Any

import click

import lexibot
from lexibot.cli import options
from lexibot.cli.radio_options import given_radio, radio_options


@radio_options
@click.command()
@click.option("--port", multiple=True, metavar="PORT", help="Flash only this board; repeatable.")
@click.option(
    "--all",
    "everything",
    is_flag=True,
    help="Include boards that run another program. Among several, they are otherwise skipped.",
)
@click.option("--name", multiple=True, metavar="NAME", help="Name the robot; give one per --port.")
@click.option("--game", metavar="GAME", help="The game that a micro:bit holds (default lexicon).")
@click.option(
    "--rule",
    multiple=True,
    metavar="FILE",
    help="Install your own rule; repeatable. A micro:bit holds one rule, which may be built in.",
)
@click.option(
    "--program",
    multiple=True,
    metavar="FILE",
    help="Install your program; repeat this for each module that it imports.",
)
@click.option(
    "--led",
    type=int,
    metavar="PIN",
    help="The LED's GPIO number, if it is not found (often 2 on an ESP32).",
)
@click.option(
    "--clean", is_flag=True, help="Remove the rules, program and radio settings of earlier flashes."
)
@click.option("--restore", is_flag=True, help="Remove Lexibot, and put your files back.")
@click.option("--hex", metavar="FILE", help="Write an image to drag onto a micro:bit's drive.")
@options.json_option
def command(
    port: tuple[str, ...], everything: bool, restore: bool, as_json: bool, **given: Any
) -> None:
    """Install Lexibot on the attached boards.

    The boards need MicroPython first. Each keeps its name, rules, program and radio settings from
    earlier flashes, and your own files are backed up.

    \b
    Examples:
      lexibot flash
      lexibot flash --port /dev/ttyUSB0 --name ada
      lexibot flash --program examples/tones.py
      lexibot flash --all --wifi lab
    """
    given["radio"] = given_radio(given)
    given = {
        k: value for k, value in given.items() if value is not False and value not in (None, ())
    }
    if restore and given:
        raise lexibot.BadInput(f"--restore does not go with --{next(iter(given))}")
    if "hex" in given:
        _write_hex(
            given | ({"port": port} if port else {"all": True} if everything else {}), as_json
        )
        return
    try:
        boards = (lexibot.restore if restore else lexibot.flash)(port, all=everything, **given)
    except lexibot.FlashFailed as failure:
        if as_json or len(failure.boards) > 1:
            _show(failure.boards, restore, as_json)
        raise
    _show(boards, restore, as_json)


def _write_hex(given: dict[str, Any], as_json: bool) -> None:
    path, names = given.pop("hex"), given.pop("name", (None,))
    if others := sorted(given.keys() - {"game", "rule"}):
        raise lexibot.BadInput(
            f"--hex writes an image for a micro:bit, and does not go with --{others[0]}"
        )
    if len(names) > 1:
        raise lexibot.BadInput("an image holds one name; give --name once")
    image = lexibot.write_hex(path, name=names[0], **given)
    if as_json:
        options.print_json({"boards": [vars(image)]})
    else:
        click.echo(
            f"{path} holds {image.name}, with the rule {image.rule}; drag it onto the MICROBIT"
            " drive, which erases the board's program"
        )


def _show(boards: "list[lexibot.Flashed]", restore: bool, as_json: bool) -> None:
    if as_json:
        options.print_json({"boards": [vars(board) for board in boards]})
        return
    for board in boards:
        if board.error or board.skipped:
            click.echo(f"Failed: {board.error}" if board.error else f"Skipped: {board.skipped}")
        else:
            click.echo(f"{board.port}: {_restored(board) if restore else _flashed(board)}")


def _flashed(board: "lexibot.Flashed") -> str:
    text = f"{board.name} {'now' if board.changed else 'already'} runs build {board.build}"
    if board.rule:
        text += f" with the rule {board.rule}"
    if board.program:
        text += f"; {board.program} has " + (
            f"the hooks {', '.join(board.hooks)}" if board.hooks else "no hooks"
        )
    if board.backed_up:
        place = f" in {board.archive}" if board.archive else ""
        text += f"; backed up {', '.join(board.backed_up)}{place}, which --restore puts back"
    return text


def _restored(board: "lexibot.Flashed") -> str:
    text = "removed the firmware" if board.changed else "nothing to restore"
    if board.restored:
        text += f"; put back {', '.join(board.restored)}"
    if board.backed_up:
        text += f"; older versions remain: {', '.join(board.backed_up)}"
    return text
