"""Which boards are attached, and what is on them."""

from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from lexibot.boards import mpremote
from lexibot.boards.contents import installed_in
from lexibot.boards.firmware import current_build
from lexibot.boards.microbit import files as microbit
from lexibot.boards.microbit.files import Microbit
from lexibot.boards.prompt import NoPrompt
from lexibot.errors import LexibotError
from lexibot.links import LinkLost
from lexibot.links.connection import Connection, RobotFailed
from lexibot.links.discovery import GREETING_SECONDS, AtPrompt, Installed, describe, open_robot
from lexibot.links.families import MICROBIT, MICROBIT_V1, Kind
from lexibot.links.ports import Port, attached_ports, named_ports
from lexibot.links.serial import Unavailable
from lexibot.util import shell
from lexibot.util.threads import at_once
from lexicore.wire.messages import BLINK

State = Literal["ready", "stopped", "blank", "silent", "incompatible", "unavailable", "untouched"]


@dataclass(frozen=True)
class Board:
    """An attached board. What could not be learned without disturbing it is None."""

    port: str
    kind: str
    state: State
    name: str | None = None
    micropython: str | None = None
    build: str | None = None
    current: bool = False  # whether its firmware is this Lexibot's
    tables: dict[str, Any] | None = None  # those it has saved: game, rule, rows, columns
    advice: str | None = None
    program: str | None = None  # its file's name
    modules: list[str] = field(default_factory=list)  # that came with the program
    hooks: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)  # the user's, by their files' names
    radio: str | None = None


def list_boards(port: str | Iterable[str] = ()) -> list[Board]:
    """The attached boards, or those on the given ports. No running program is interrupted."""
    return at_once(look_at, named_ports(port) or attached_ports())


def identify(name: str, port: str | Iterable[str] = ()) -> Board:
    """Make a robot blink its LED for five seconds."""
    boards = list_boards(port)
    matches = [board for board in boards if board.name == name and board.state != "blank"]
    if not matches:
        seen = ", ".join(board.name for board in boards if board.name) or "none"
        raise LexibotError(f"cannot find the robot {name} (found: {seen})")
    for board in matches:
        try:
            with closing(open_robot(board.port, revive=True).link) as link:
                Connection(link, GREETING_SECONDS).ask(BLINK)
        except LinkLost as error:
            raise LexibotError(f"cannot reach the robot {name}: {error}") from None
        except RobotFailed:
            raise LexibotError(
                f"the robot {name}, on {board.port}, knows of no LED;"
                f" name its pin: lexibot flash --port {shell.command(board.port)} --led PIN"
            ) from None
    return matches[0]


def look_at(port: Port) -> Board:
    board = Board(port.device, port.kind.name, "unavailable")
    if not port.writable:
        return replace(board, state="untouched", advice=port.hindrance)
    try:
        name, link = open_robot(port.device)
        with closing(link):
            robot = describe(link, name)
    except Unavailable as error:
        return replace(board, advice=str(error))
    except AtPrompt:
        return _at_prompt(port, board)
    except LinkLost:
        option = shell.command("--port", port.device)
        flash = f"`lexibot flash {option}` backs it up and replaces it"
        advice = f"{port.device} seems to run another program; {flash}"
        return replace(board, state="silent", advice=advice)
    except (LexibotError, RobotFailed) as error:
        return replace(board, state="incompatible", advice=str(error))
    port.remember()
    board = replace(board, kind=robot.machine or board.kind, micropython=robot.micropython)
    board = replace(board, state="ready", name=robot.name, tables=robot.tables)
    board = _judged(_holding(board, robot.installed), robot.build)
    if robot.program:
        board = replace(board, program=robot.program.file, hooks=list(robot.program.hooks))
    if robot.program and robot.program.problem:
        return replace(board, advice=f"the program of {robot.name}: {robot.program.problem}")
    if problem := robot.radio.get("problem"):
        return replace(board, advice=f"the radio of {robot.name}: {problem}")
    return board


def survey(
    device: str, kind: Kind, names: Iterable[str] = (), *, reset: bool = True
) -> mpremote.Survey | Microbit:
    """Stop the board, and look at its files. A micro:bit is known even without its USB id."""
    if kind == MICROBIT and (found := microbit.survey(device, reset=reset)):
        return found
    try:
        return mpremote.survey(device, names, reset=reset)
    except NoPrompt:
        raise
    except LexibotError:  # as on a micro:bit, which cannot run the installer
        with suppress(LexibotError):
            if found := microbit.survey(device, reset=reset):
                return found
        raise


def _at_prompt(port: Port, board: Board) -> Board:
    board = replace(board, state="blank")
    build = None
    with suppress(LexibotError, LinkLost):
        found = survey(port.device, port.kind, reset=False)
        board = replace(board, kind=found.machine, micropython=found.micropython)
        board = replace(board, name=found.config.get("name"))
        if isinstance(found, Microbit) and found.is_v1:
            advice = replace(port, kind=MICROBIT_V1).hindrance
            return replace(board, state="incompatible", advice=advice)
        if found.flashed:
            board, build = replace(board, state="stopped"), found.config.get("build")
            board = _holding(board, installed_in(found.config))
    return _judged(board, build)


def _holding(board: Board, installed: Installed) -> Board:
    tables = board.tables
    if tables and tables.get("rule") in installed.rules:
        tables = tables | {"rule": installed.rules[tables["rule"]]}
    return replace(
        board,
        tables=tables,
        program=next(iter(installed.program), None),
        modules=installed.program[1:],
        rules=sorted(set(installed.rules.values())),
        radio=installed.radio,
    )


def _judged(board: Board, build: str | None) -> Board:
    current = build == current_build()
    advice = None if current else f"run `lexibot flash --port {shell.command(board.port)}`"
    return replace(board, build=build or None, current=current, advice=advice)
