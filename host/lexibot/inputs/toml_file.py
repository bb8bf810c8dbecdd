"""Experiment files: TOML with `game`, `runs` and any settings, where a list makes an axis."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

from lexibot.errors import BadInput
from lexibot.inputs.grid import Grid
from lexibot.inputs.values import settings_class
from lexibot.rules.mix import entries, written
from lexibot.settings.declarations import about, declarations, spelled, unknown
from lexibot.settings.games import GAMES
from lexibot.settings.where import Where
from lexibot.util.files import read_text
from lexibot.worlds.outside import GYM

FORMAT = 1
MAX_BYTES = 1_000_000
DEFAULT_RUNS = 1000
MAX_RUNS = 10_000_000

_COMMAND_OPTIONS = {*declarations(Where), "jobs", "log", "out", "scheduler", "store"}
_PLAIN_VALUE = re.compile(r"-?\d+(\.\d+)?|true|false", re.IGNORECASE)
_FILE_OR_BUILT_IN = ("rule", "topology", "world", "noise")


class _Header(Struct):
    """The keys that are not settings."""

    game: Annotated[str, about("The game to play")]
    runs: Annotated[int, Meta(ge=1, le=MAX_RUNS), about("Runs of each cell")]
    format: Annotated[int, Meta(ge=1, le=1000), about("The version of this file's format")]


class ExperimentFile(NamedTuple):
    """What an experiment file holds: its grid, its number of runs if given, and its text."""

    grid: Grid
    runs: int | None = None
    text: str = ""


def checked_runs(runs: Any, default: int) -> int:
    """Check a number of runs; None stands for the default."""
    return default if runs is None else int(declarations(_Header)["runs"].check(runs))


def names_file(game: str | Path) -> bool:
    """Tell whether this argument names an experiment file, and not a game."""
    return game not in GAMES and (bool(PurePath(game).suffix) or Path(game).exists())


def read_experiment(source: str | Path) -> ExperimentFile:
    """Read and check an experiment file. A game's name reads as a file with no settings."""
    if not names_file(source):
        return ExperimentFile(Grid(settings_class(str(source)).game, {}))
    path = Path(source)
    text = read_text(path, "the experiment file", MAX_BYTES)
    with blaming(path):
        values = _parse(text)
        fields = declarations(_Header)
        header = {key: _header_value(key, values.pop(key)) for key in fields if key in values}
        if header.get("format", FORMAT) > FORMAT:
            raise BadInput(f"format {header['format']} is from a later Lexibot; upgrade to read it")
        _check_keys(values, header.get("game"))
        settings = {key: _located(key, value, path.parent) for key, value in values.items()}
        for key, value in settings.items():
            with _suggesting(key, value):
                Grid.of(header["game"], {key: value})
        return ExperimentFile(Grid.of(header["game"], settings), header.get("runs"), text)


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put the place, such as a file's name, before the message of any BadInput raised within."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from None


def _parse(text: str) -> dict[str, Any]:
    import tomllib  # most commands read no file

    try:
        return tomllib.loads(text, parse_float=_number)
    except (ValueError, RecursionError) as error:
        number = re.search(r"at line (\d+)", str(error))
        line = f" in {text.split(chr(10))[int(number[1]) - 1][:60]!r}" if number else ""
        raise BadInput(
            f"not valid TOML{line}: {error}\nWrite each key once, as in:"
            " rule = 'aco', rho = 0.3, robots = [5, 10] or then-greedy = true"
        ) from None


def _number(text: str) -> int | float:
    """Parse a TOML float, as an integer if it is whole, so that 1e6 can count runs."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _header_value(key: str, value: Any) -> Any:
    if key == "game":
        return settings_class(str(value)).game
    with _suggesting(key, value):
        return declarations(_Header)[key].check(value)


def _check_keys(values: Mapping[str, Any], game: str | None) -> None:
    settings = {name for struct in GAMES.values() for name in declarations(struct)}
    for key, value in values.items():
        if key.replace("-", "_") in settings:
            continue
        if key in _COMMAND_OPTIONS:
            raise BadInput(f"{key} is not part of an experiment; give --{key} to the command")
        known = declarations(settings_class(game)) if game else settings
        keys = map(spelled, [*declarations(_Header), *known])
        problem = unknown("a key of an experiment file", key, keys)
        if isinstance(value, dict):
            raise BadInput(f"{problem}. Settings need no [heading], and any list makes an axis")
        raise problem
    if game is None:
        lines = " or ".join(f'game = "{name}"' for name in GAMES)
        raise BadInput(f"the game is missing; begin with {lines}")


@contextmanager
def _suggesting(key: str, value: Any) -> Iterator[None]:
    """Add the valid spelling of a value that is refused only for its quotes."""
    try:
        yield
    except BadInput as error:
        items = value if isinstance(value, list) else [value]
        texts = [item for item in items if isinstance(item, str)]
        if not (texts and all(map(_PLAIN_VALUE.fullmatch, texts))):
            raise
        written = str(value).replace("'", "").lower()
        raise BadInput(f"{error}; the nearest is {key} = {written}") from None


def _located(key: str, value: Any, folder: Path) -> Any:
    """Resolve any path in a setting's value against the experiment file's folder.

    No built-in's name has a . or a /, which tells the two apart.
    """
    if isinstance(value, list):
        return [_located(key, item, folder) for item in value]
    if key == "mix" and isinstance(value, dict):
        return {_located("rule", rule, folder): robots for rule, robots in value.items()}
    if key == "mix" and isinstance(value, str):
        return written((_located("rule", rule, folder), robots) for rule, robots in entries(value))
    if not isinstance(value, str) or value.startswith(GYM):
        return value
    if spelled(key) == "start-from" or (key in _FILE_OR_BUILT_IN and re.search(r"[./]", value)):
        path = folder / Path(value).expanduser()
        return str(path) if path.suffix or len(path.parts) > 1 else f"./{path}"
    return value
