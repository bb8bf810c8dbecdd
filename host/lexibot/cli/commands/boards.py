from typing import Any

import click

import lexibot
from lexibot.cli import options
from lexibot.util.text import aligned, printable

COLUMNS = ("Port", "Board", "MicroPython", "Robot", "Build", "State", "Saved tables")


@click.command()
@click.option("--port", multiple=True, metavar="PORT", help="Look only at this port; repeatable.")
@click.option("--identify", metavar="NAME", help="Blink this robot's LED.")
@options.json_option
def command(port: tuple[str, ...], identify: str | None, as_json: bool) -> None:
    """List the boards that are attached to this computer.

    It shows each robot's name, state, program and saved table.

    \b
    Examples:
      lexibot boards
      lexibot boards --identify otter-314
    """
    boards = lexibot.list_boards(port) if identify is None else [lexibot.identify(identify, port)]
    if as_json:
        options.print_json({"boards": [vars(board) for board in boards]})
    elif identify is not None:
        click.echo(f"{identify}, on {boards[0].port}, is blinking")
    elif not boards:
        click.echo("No board is attached. `lexibot flash` says how to prepare a new one.")
    else:
        click.echo("\n".join(aligned([COLUMNS, *map(_row, boards)])))
        for board in boards:
            if holdings := _holdings(board):
                click.echo(printable(f"{board.name} has {'; '.join(holdings)}"))
        for board in boards:
            if board.advice:
                click.echo(f"Note: {board.advice}")


def _row(board: "lexibot.Board") -> tuple[str, ...]:
    build = board.build and f"{board.build} ({'current' if board.current else 'outdated'})"
    cells = (board.port, board.kind, board.micropython, board.name, build, board.state)
    return tuple(cell or "-" for cell in (*cells, _tables(board.tables)))


def _holdings(board: "lexibot.Board") -> list[str]:
    program = " + ".join([board.program, *board.modules]) if board.program else None
    hooks = f" ({', '.join(board.hooks)})" if board.hooks else ""
    named = {
        "the program": program and program + hooks,
        "the rules" if len(board.rules) > 1 else "the rule": ", ".join(board.rules),
        "the radio": board.radio,
    }
    return [f"{what} {value}" for what, value in named.items() if value]


def _tables(tables: dict[str, Any] | None) -> str | None:
    if tables is None:
        return None
    return tables.get("problem") or "{rule} {rows}x{columns}".format(**tables)
